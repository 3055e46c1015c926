// A batched R2C reads the padding after its last row, when the rows lie as far apart as for an in-place transform.

#include <cuda.h>
#include <cuda_runtime.h>
#include <cufftXt.h>

#include <cstdio>

int main() {
    int n = 14, pitch = 16, bins = 8, batch = 144;
    cufftDoubleComplex* out = nullptr;
    cudaMalloc(&out, sizeof *out * bins * batch);

    // The input ends where a mapped page does, and the next page is reserved but not mapped.
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    std::size_t page = 0;
    CUdeviceptr range = 0;
    CUmemGenericAllocationHandle memory = 0;
    if (cuMemGetAllocationGranularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM) != CUDA_SUCCESS ||
        cuMemAddressReserve(&range, 2 * page, 0, 0, 0) != CUDA_SUCCESS ||
        cuMemCreate(&memory, page, &properties, 0) != CUDA_SUCCESS ||
        cuMemMap(range, page, 0, memory, 0) != CUDA_SUCCESS ||
        cuMemSetAccess(range, page, &access, 1) != CUDA_SUCCESS) {
        return 2;
    }
    auto* end = reinterpret_cast<double*>(range + page); // NOLINT(performance-no-int-to-ptr)
    const int count = pitch * (batch - 1) + n;

    cufftHandle plan = 0;
    if (cufftPlanMany(&plan, 1, &n, &n, 1, pitch, &bins, 1, bins, CUFFT_D2Z, batch) != CUFFT_SUCCESS ||
        cufftExecD2Z(plan, end - count - count, out) != CUFFT_SUCCESS || cudaDeviceSynchronize() != cudaSuccess) {
        return 2;
    }
    cufftExecD2Z(plan, end - count, out);
    const int status = cudaDeviceSynchronize();
    std::printf("with memory after the input it ran; with none, CUDA gave %d\n", status);
    return status == cudaSuccess ? 0 : 1;
}
