#include "gpu/cuda/checksum.hpp"
#include "gpu/cuda/launch.cuh"

namespace fftcheck::gpu {
namespace {

/// Each step can be undone, so a change in one word always changes the checksum.
__device__ std::uint64_t mixIn(std::uint64_t state, std::uint64_t word) {
    state = (state ^ word) * 0xbf58476d1ce4e5b9U;
    return state ^ (state >> 29U);
}

__global__ void sumWords(const ulonglong2* pairs, std::int64_t count, std::uint64_t* parts) {
    __shared__ unsigned long long blockSum;
    if (threadIdx.x == 0) {
        blockSum = 0;
    }
    __syncthreads();
    std::uint64_t state = mixIn(0, firstIndex());
    // The end of a fresh output is still in the cache, so it is read first.
#pragma unroll 4
    for (std::int64_t i = count - 1 - firstIndex(); i >= 0; i -= indexStep()) {
        const ulonglong2 pair = pairs[i];
        state = mixIn(mixIn(state, pair.x), pair.y);
    }
    // Without two more steps, the same change in two threads' last words could cancel in the sum.
    atomicAdd(&blockSum, mixIn(mixIn(state, 0), 0));
    __syncthreads();
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockSum;
    }
}

} // namespace

cudaError_t launchChecksum(const void* data, std::int64_t bytes, std::uint64_t* parts, int& count) {
    static_assert(mostBlocks <= mostChecksumParts);
    const std::int64_t pairs = bytes / static_cast<std::int64_t>(sizeof(ulonglong2));
    count = blocksFor(pairs);
    return launch(sumWords, pairs, nullptr, static_cast<const ulonglong2*>(data), pairs, parts);
}

} // namespace fftcheck::gpu
