#pragma once

#include "core/results/report.hpp"

#include <iosfwd>

namespace fftcheck::reports {

/// Writes report.html, which is one offline file with no scripts. Its size does not grow with the number of results.
void writeHtml(const Report& report, std::ostream& out);

} // namespace fftcheck::reports
