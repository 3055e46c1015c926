#pragma once

#include "properties/check.hpp"

namespace fftcheck::properties {

/// Their order is that of a case's results.
const std::vector<Check>& allProperties();
inline Strings propertyNames() { return namesIn(allProperties()); }

} // namespace fftcheck::properties
