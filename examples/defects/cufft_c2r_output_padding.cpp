// An out-of-place C2R overwrites the padding of its output rows, when they are padded as for an in-place transform.

#include <cuda_runtime.h>
#include <cufftXt.h>

#include <cmath>
#include <cstdio>

int main() {
    int n = 10, bins = 6, pitch = 12, batch = 2;
    cufftComplex* in = nullptr;
    float* out = nullptr;
    cudaMallocManaged(&in, sizeof *in * bins * batch);
    cudaMallocManaged(&out, sizeof *out * pitch * batch);
    for (int i = 0; i < bins * batch; ++i) {
        in[i] = {1, 0};
    }
    for (int i = 0; i < pitch * batch; ++i) {
        out[i] = 777;
    }
    cufftHandle plan = 0;
    if (cufftPlanMany(&plan, 1, &n, &bins, 1, bins, &n, 1, pitch, CUFFT_C2R, batch) != CUFFT_SUCCESS ||
        cufftExecC2R(plan, in, out) != CUFFT_SUCCESS || cudaDeviceSynchronize() != cudaSuccess) {
        return 2;
    }
    std::printf("the padding after row 0 held 777 777, and now holds %g %g\n", out[n], out[n + 1]);
    return out[n] == 777 && out[n + 1] == 777 ? 0 : 1;
}
