#pragma once

#include "core/results/report.hpp"

#include <iosfwd>

namespace fftcheck::reports {

/// Writes junit.xml. It has one test for each backend and property, since CI servers choke on a test for each of
/// 100,000 results. It also has one for the verdict, so that a run that could not check never shows as green.
void writeJunit(const Report& report, std::ostream& out);

} // namespace fftcheck::reports
