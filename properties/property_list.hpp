#pragma once

#include "properties/check.hpp"

namespace fftcheck::properties {

/// Returns the properties, in the order of a case's results.
const std::vector<Check>& allProperties();
inline Strings propertyNames() { return namesIn(allProperties()); }

} // namespace fftcheck::properties
