#pragma once

#include "core/results/report.hpp"

namespace fftcheck::runner {

constexpr const char* nothingChecked = "nothing was checked";

/// Returns the run's verdict, which says that it conforms only if it was really checked. `omissions` are the shortfalls
/// that the results alone do not show.
Verdict judge(const Report& report, Strings omissions);

} // namespace fftcheck::runner
