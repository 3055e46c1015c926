// cuFFT accepts null buffers, and launches a kernel that faults the GPU.

#include <cuda_runtime.h>
#include <cufftXt.h>

#include <cstdio>

int main() {
    // A program that has made no call to the CUDA runtime gets CUFFT_EXEC_FAILED, and keeps its GPU.
    void* otherData = nullptr;
    cudaMalloc(&otherData, 1024);
    cufftHandle plan = 0;
    if (cufftPlan1d(&plan, 8, CUFFT_R2C, 1) != CUFFT_SUCCESS) {
        return 2;
    }
    const int status = cufftExecR2C(plan, nullptr, nullptr);
    const int afterwards = cudaDeviceSynchronize();
    std::printf("cuFFT gave code %d, and CUDA then gave %d\n", status, afterwards);
    return status != CUFFT_SUCCESS && afterwards == cudaSuccess ? 0 : 1;
}
