// CUDA 12.0 crashes on executing a handle that was created and never planned.

#include <cuda_runtime.h>
#include <cufftXt.h>

#include <cstdio>

int main() {
    void* data = nullptr;
    cufftHandle plan = 0;
    if (cudaMalloc(&data, 4096) != cudaSuccess || cufftCreate(&plan) != CUFFT_SUCCESS) {
        return 2;
    }
    const int status = cufftXtExec(plan, data, data, CUFFT_FORWARD);
    std::printf("no crash: code %d\n", status);
    return status == CUFFT_SUCCESS ? 1 : 0;
}
