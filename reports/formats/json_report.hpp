#pragma once

#include "core/results/report.hpp"

#include <iosfwd>

namespace fftcheck::reports {

constexpr int reportSchema = 1;

/// report.json, with one result to a line. docs/command-line.md describes it.
void writeJsonReport(const Report& report, std::ostream& out);
/// Throws BadInput, naming `file`, if the text is damaged or of a newer schema.
Report parseJsonReport(const std::string& text, const std::string& file);
/// Only its "environment", with each backend's facts or why it cannot run.
std::string environmentJson(const Report& report);

} // namespace fftcheck::reports
