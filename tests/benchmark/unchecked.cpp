// `soak` and `watch` are measured against this program. It queues one f32 transform over and over, checks nothing,
// and prints the executions that cuFFT made each second. Run it as `fftcheck-unchecked CASE SECONDS`.

#include "core/case/case_text.hpp"
#include "core/case/layout.hpp"
#include "core/support/stopwatch.hpp"

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <random>

namespace fftcheck {
namespace {

void requireSuccess(int status) {
    if (status != 0) {
        throw std::runtime_error(fmt::format("a call failed with code {}", status));
    }
}

/// A GPU draws less power on zeros, and may then run faster, so the buffers hold noise as the soak's do.
void* noiseOnDevice(Index bytes) {
    std::vector<float> noise(bytes / sizeof(float));
    std::minstd_rand random(bytes);
    std::uniform_real_distribution<float> draw(-1, 1);
    for (float& value : noise) {
        value = draw(random);
    }
    void* memory = nullptr;
    requireSuccess(cudaMalloc(&memory, bytes));
    requireSuccess(cudaMemcpy(memory, noise.data(), bytes, cudaMemcpyHostToDevice));
    return memory;
}

double executionsEachSecond(const Case& c, double seconds) {
    if (c.precision != Precision::f32 || (c.kind != Kind::c2c && c.kind != Kind::r2c)) {
        throw std::runtime_error("expected a c2c or r2c case in f32");
    }
    void* in = noiseOnDevice(inputLayout(c).extentBytes());
    auto* out = static_cast<cufftComplex*>(noiseOnDevice(outputLayout(c).extentBytes()));
    std::vector<int> shape(c.shape.begin(), c.shape.end());
    cufftHandle plan = 0;
    requireSuccess(cufftPlanMany(&plan, static_cast<int>(shape.size()), shape.data(), nullptr, 1, 0, nullptr, 1, 0,
                                 c.kind == Kind::c2c ? CUFFT_C2C : CUFFT_R2C, static_cast<int>(c.batch)));
    constexpr int queued = 100;
    const auto executeMany = [&] {
        for (int i = 0; i < queued; ++i) {
            requireSuccess(c.kind == Kind::c2c ? cufftExecC2C(plan, static_cast<cufftComplex*>(in), out, CUFFT_FORWARD)
                                               : cufftExecR2C(plan, static_cast<float*>(in), out));
        }
        requireSuccess(cudaDeviceSynchronize());
    };
    executeMany();
    const Stopwatch watch;
    double executions = 0;
    while (watch.seconds() < seconds) {
        executeMany();
        executions += queued;
    }
    return executions / watch.seconds();
}

} // namespace
} // namespace fftcheck

int main(int argc, char** argv) {
    try {
        const std::vector<std::string> arguments(argv + 1, argv + argc);
        fmt::print("{}\n",
                   fftcheck::executionsEachSecond(fftcheck::parseCase(arguments.at(0)), std::stod(arguments.at(1))));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
