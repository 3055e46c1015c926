#pragma once

#include "core/results/facts.hpp"

namespace fftcheck::gpu {

/// Makes a context on the device and describes the device. It throws, with the true cause, if that cannot be done.
Facts openDevice(int device);

} // namespace fftcheck::gpu
