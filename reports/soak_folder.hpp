#pragma once

#include "core/results/soak.hpp"

#include <filesystem>

namespace fftcheck::reports {

inline std::filesystem::path soakFileIn(const std::filesystem::path& folder) { return folder / "soak.json"; }

void writeSoakReport(const SoakReport& report, const std::filesystem::path& folder);

/// Returns the cards of every folder as one report. It throws BadInput if a folder has no soak, or if one soak is there
/// twice.
SoakReport mergeSoakReports(const Strings& folders);

} // namespace fftcheck::reports
