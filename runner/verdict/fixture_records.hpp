#pragma once

#include "core/results/report.hpp"
#include "runner/options.hpp"

namespace fftcheck::runner {

/// Says how the fixtures came out on `backend`. It covers those that were asked for, and those that showed anyway.
std::vector<FixtureRecord> fixtureRecords(const RunOptions& options, const BackendRecord& backend,
                                          const ResultList& results);

} // namespace fftcheck::runner
