#include <fftcheck/check.hpp>

#include <vector>

int main() {
    const std::vector<float> input{1, 3};
    const auto isRight = [&](const std::vector<std::complex<float>>& output) {
        return fftcheck::judgeFft("r2c f32 2", fftcheck::numbersOf(input), fftcheck::numbersOf(output)).right;
    };
    return isRight({4, -2}) && !isRight({4, 2}) ? 0 : 1;
}
