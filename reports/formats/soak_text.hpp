#pragma once

#include "core/results/soak.hpp"

namespace fftcheck::reports {

/// Returns the verdict, one table of the cards, and their cases and first errors. `file` has the whole report.
std::string soakText(const SoakReport& report, const std::string& file);

std::string soakProgressText(const SoakReport& report, double plannedSeconds);

} // namespace fftcheck::reports
