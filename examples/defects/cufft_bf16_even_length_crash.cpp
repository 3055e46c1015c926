// CUDA 12.0 crashes on a bf16 R2C of length 134, where it should refuse or succeed.

#include <cuda_runtime.h>
#include <cufftXt.h>

#include <cstdio>

int main() {
    long long n = 134;
    void* in = nullptr;
    void* out = nullptr;
    cufftHandle plan = 0;
    if (cudaMalloc(&in, 4096) != cudaSuccess || cudaMalloc(&out, 4096) != cudaSuccess ||
        cufftCreate(&plan) != CUFFT_SUCCESS) {
        return 2;
    }
    std::size_t work = 0;
    const int planned =
        cufftXtMakePlanMany(plan, 1, &n, nullptr, 1, 0, CUDA_R_16BF, nullptr, 1, 0, CUDA_C_16BF, 1, &work, CUDA_C_16BF);
    const int executed = planned == CUFFT_SUCCESS ? cufftXtExec(plan, in, out, CUFFT_FORWARD) : planned;
    std::printf("no crash: code %d\n", executed);
    return 0;
}
