#pragma once

#include "core/results/report.hpp"

#include <iosfwd>

namespace fftcheck::reports {

/// junit.xml: a test for each backend and property, since CI servers choke on one for each of 100,000 results, and
/// one for the verdict, so that a run that could not check never shows as green.
void writeJunit(const Report& report, std::ostream& out);

} // namespace fftcheck::reports
