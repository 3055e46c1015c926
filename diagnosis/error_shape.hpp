#pragma once

#include "diagnosis/evidence.hpp"

namespace fftcheck::diagnosis {

/// Says how large the error is and where: which batch members, rows and bins. Empty without the output's values.
std::string describeError(const Evidence& e);

} // namespace fftcheck::diagnosis
