#pragma once

#include "core/case/case.hpp"

namespace fftcheck::reports {

/// The reproducer of a `mul` or `conv` case, which only OpenCV has.
std::string twoOperandProgram(const Case& c);

} // namespace fftcheck::reports
