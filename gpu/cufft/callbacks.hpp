#pragma once

#include "gpu/cufft/api.hpp"

namespace fftcheck {

/// Why LTO callbacks cannot be used here; empty when they can.
std::string whyNoCallbacks(const CufftApi& api);
/// Sets the case's callbacks on a handle that is created and not yet planned.
void attachCallbacks(const CufftApi& api, cufftHandle handle, const Case& c);

} // namespace fftcheck
