#pragma once

#include "core/results/facts.hpp"

namespace fftcheck::gpu {

/// Makes a context on the device and describes it. Throws, with the true cause, where that cannot be done.
Facts openDevice(int device);

} // namespace fftcheck::gpu
