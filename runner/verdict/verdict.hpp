#pragma once

#include "core/results/report.hpp"

namespace fftcheck::runner {

constexpr const char* nothingChecked = "nothing was checked";

/// Green means checked. `omissions` are the shortfalls that the results alone do not show.
Verdict judge(const Report& report, Strings omissions);

} // namespace fftcheck::runner
