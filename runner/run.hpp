#pragma once

#include "core/results/observer.hpp"
#include "core/results/report.hpp"
#include "runner/journal/journal.hpp"
#include "runner/options.hpp"

namespace fftcheck::runner {

/// The one runner behind the command line and ctest: schedule, run, match known defects, shrink and judge.
/// What `journal` already holds is not run again.
Report runConformance(const RunOptions& options, Journal& journal, Observer& observer);

} // namespace fftcheck::runner
