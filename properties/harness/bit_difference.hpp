#pragma once

#include "core/numerics/array.hpp"
#include "core/results/soak.hpp"

namespace fftcheck::properties {

/// Compares two equally long images of the buffer with this name, and returns nothing if they are the same.
std::optional<BitDifference> findBitDifference(const char* buffer, Element element, const Bytes& expected,
                                               const Bytes& actual);

} // namespace fftcheck::properties
