#pragma once

#include "core/support/text.hpp"

namespace fftcheck {
inline namespace core {

/// Says how two runs differ in what they were asked to check, in phrases such as "tier 'smoke' to 'standard'". It takes
/// each run's `selection`, and compares the parts that both have, since the first release wrote others. Which fftcheck
/// made a run, and how it judged its results, is no part of what it checked.
Strings selectionDifferences(const std::string& before, const std::string& after);

} // namespace core
} // namespace fftcheck
