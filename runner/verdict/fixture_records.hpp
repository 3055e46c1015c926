#pragma once

#include "core/results/report.hpp"
#include "runner/options.hpp"

namespace fftcheck::runner {

/// How each fixture came out on `backend`: those that were asked for, and those that showed anyway.
std::vector<FixtureRecord> fixtureRecords(const RunOptions& options, const BackendRecord& backend,
                                          const ResultList& results);

} // namespace fftcheck::runner
