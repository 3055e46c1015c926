#pragma once

#include "core/case.hpp"

namespace fftcheck {

/// The reproducer of a `mul` or `conv` case, which only OpenCV has.
std::string twoOperandProgram(const Case& c);

} // namespace fftcheck
