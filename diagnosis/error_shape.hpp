#pragma once

#include "diagnosis/evidence.hpp"

namespace fftcheck::diagnosis {

/// Says how large the error is, and in which batch members, rows and bins it lies. The text is empty if the output does
/// not hold the case's elements.
std::string describeError(const Evidence& e);

} // namespace fftcheck::diagnosis
