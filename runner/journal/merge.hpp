#pragma once

#include "core/results/report.hpp"
#include "runner/options.hpp"

namespace fftcheck::runner {

/// Joins all the shards of one run, each given with its name for errors, and judges every result again by the fixtures
/// of `options`. Throws BadInput if a shard is missing, repeated, or from another run or another set of libraries.
Report mergeShards(std::vector<std::pair<std::string, Report>> shards, RunOptions options);

} // namespace fftcheck::runner
