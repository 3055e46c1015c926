#pragma once

#include "core/results/report.hpp"

#include <filesystem>

namespace fftcheck::reports {

/// Writes report.json, junit.xml, report.html, and a reproducer for each group of failures that can have one.
void writeReportFiles(const Report& report, const std::filesystem::path& folder);
void removeReportFiles(const std::filesystem::path& folder);
/// Reads a report, given its folder or its report.json. It throws BadInput if the report is missing, damaged or of a
/// newer schema.
Report readReport(const std::filesystem::path& path);

} // namespace fftcheck::reports
