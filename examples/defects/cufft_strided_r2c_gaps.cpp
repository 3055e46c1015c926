// CUDA 12.0's R2C overwrites the gaps between the elements of a strided output.

#include <cuda_runtime.h>
#include <cufft.h>

#include <cstdio>

int main() {
    int n = 78, bins = 40;
    float* in = nullptr;
    cufftComplex* out = nullptr;
    cudaMallocManaged(&in, sizeof *in * n);
    cudaMallocManaged(&out, sizeof *out * 2 * bins);
    for (int i = 0; i < n; ++i) {
        in[i] = 1;
    }
    for (int i = 0; i < 2 * bins; ++i) {
        out[i] = {777, 777};
    }
    cufftHandle plan = 0;
    if (cufftPlanMany(&plan, 1, &n, &n, 1, n, &bins, 2, 2 * bins, CUFFT_R2C, 1) != CUFFT_SUCCESS ||
        cufftExecR2C(plan, in, out) != CUFFT_SUCCESS || cudaDeviceSynchronize() != cudaSuccess) {
        return 2;
    }
    int overwritten = 0;
    for (int k = 0; k < bins; ++k) {
        overwritten += out[2 * k + 1].x == 777 ? 0 : 1;
    }
    std::printf("%d of %d gaps were overwritten\n", overwritten, bins);
    return overwritten == 0 ? 0 : 1;
}
