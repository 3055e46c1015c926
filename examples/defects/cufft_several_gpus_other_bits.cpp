// cuFFT promises the same bits for the same plan and input. A batched 2-D C2R on several GPUs gives other last bits
// from one execution to the next.

#include <cufftXt.h>

#include <cmath>
#include <cstdio>
#include <set>
#include <vector>

int main() {
    constexpr std::size_t side = 32;
    constexpr std::size_t bins = side / 2 + 1;
    constexpr std::size_t batch = 4;
    constexpr int executions = 20;
    int devices[] = {0, 0};
    int shape[] = {side, side};
    std::size_t workSizes[2] = {};
    // The first and last columns stay zero, so the spectra are Hermitian.
    std::vector<cufftComplex> spectra(batch * side * bins);
    for (std::size_t i = 0; i < spectra.size(); ++i) {
        if (const auto x = static_cast<float>(i * i); i % bins != 0 && i % bins != bins - 1) {
            spectra[i] = {std::sin(x), std::cos(x)};
        }
    }
    cufftHandle plan = 0;
    cudaLibXtDesc* in = nullptr;
    cudaLibXtDesc* out = nullptr;
    if (cufftCreate(&plan) != CUFFT_SUCCESS || cufftXtSetGPUs(plan, 2, devices) != CUFFT_SUCCESS ||
        cufftMakePlanMany(plan, 2, shape, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2R, batch, workSizes) != CUFFT_SUCCESS ||
        cufftXtMalloc(plan, &in, CUFFT_XT_FORMAT_INPUT) != CUFFT_SUCCESS ||
        cufftXtMalloc(plan, &out, CUFFT_XT_FORMAT_OUTPUT) != CUFFT_SUCCESS) {
        return 2;
    }
    std::set<std::vector<float>> outputs;
    for (int i = 0; i < executions; ++i) {
        std::vector<float> output(batch * side * side);
        if (cufftXtMemcpy(plan, in, spectra.data(), CUFFT_COPY_HOST_TO_DEVICE) != CUFFT_SUCCESS ||
            cufftXtExecDescriptorC2R(plan, in, out) != CUFFT_SUCCESS ||
            cufftXtMemcpy(plan, output.data(), out, CUFFT_COPY_DEVICE_TO_HOST) != CUFFT_SUCCESS) {
            return 2;
        }
        outputs.insert(output);
    }
    std::printf("%d executions gave %zu different outputs\n", executions, outputs.size());
    return outputs.size() == 1 ? 0 : 1;
}
