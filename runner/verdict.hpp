#pragma once

#include "core/report.hpp"

namespace fftcheck {

constexpr const char* nothingChecked = "nothing was checked";

/// Green means checked. `gaps` are the shortfalls that the results alone do not show.
Verdict judge(const Report& report, Strings gaps);

} // namespace fftcheck
