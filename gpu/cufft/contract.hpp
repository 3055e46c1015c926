#pragma once

#include "gpu/cufft/callbacks.hpp"

namespace fftcheck::gpu {

/// Returns what cuFFT's documentation promises for a case, on a GPU of this compute capability.
backends::Contract cufftContract(const CufftApi& api, const Callbacks& callbacks, const Case& c,
                                 double computeCapability);

} // namespace fftcheck::gpu
