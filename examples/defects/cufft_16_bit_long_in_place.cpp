// A long in-place f16 R2C batch with the default layout finds its second member in the wrong place.

#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cufftXt.h>

#include <cmath>
#include <cstdio>

int main() {
    long long n = 32768;
    const long long pitch = n + 2;
    __half* data = nullptr;
    cudaMallocManaged(&data, sizeof *data * pitch * 2);
    for (long long i = 0; i < 2 * pitch; ++i) {
        data[i] = __float2half(i % pitch == 0 ? 1 : 0); // an impulse in each, so every bin should be 1
    }
    cufftHandle plan = 0;
    std::size_t work = 0;
    if (cufftCreate(&plan) != CUFFT_SUCCESS ||
        cufftXtMakePlanMany(plan, 1, &n, nullptr, 1, 0, CUDA_R_16F, nullptr, 1, 0, CUDA_C_16F, 2, &work, CUDA_C_16F) !=
            CUFFT_SUCCESS ||
        cufftXtExec(plan, data, data, CUFFT_FORWARD) != CUFFT_SUCCESS || cudaDeviceSynchronize() != cudaSuccess) {
        return 2;
    }
    int wrong[2] = {0, 0};
    for (long long i = 0; i < 2 * pitch; i += 2) {
        wrong[i / pitch] += std::fabs(__half2float(data[i]) - 1) < 0.05 ? 0 : 1;
    }
    std::printf("wrong bins: %d in member 0, %d in member 1\n", wrong[0], wrong[1]);
    return wrong[0] + wrong[1] == 0 ? 0 : 1;
}
