#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace fftcheck::gpu {

constexpr int mostChecksumParts = 1024;

/// Launches the checksum of `bytes` at `data`, both of which are multiples of 16. The checksum is the sum of the first
/// `count` elements of `parts`, once the default stream has finished.
cudaError_t launchChecksum(const void* data, std::int64_t bytes, std::uint64_t* parts, int& count);

} // namespace fftcheck::gpu
