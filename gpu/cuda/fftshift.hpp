#pragma once

#include "core/case/shape.hpp"

#include <cuda_runtime_api.h>

namespace fftcheck::gpu {

/// Launches fftshift, or ifftshift if `inverse` is set, on `batch` packed arrays of rank 1 to 3 with elements of 2, 4,
/// 8 or 16 bytes. It goes from one buffer to another, because at odd sizes the shift is a rotation, which no swapping
/// of pairs can make.
cudaError_t launchFftshift(const void* in, void* out, const Shape& shape, Index batch, Index elementBytes, bool inverse,
                           cudaStream_t stream);

} // namespace fftcheck::gpu
