#pragma once

#include "core/results/report.hpp"
#include "runner/options.hpp"

namespace fftcheck::runner {

/// Joins all the shards of one run, and judges every result again by the fixtures of `options`. Each shard comes with a
/// name for error messages. It throws BadInput if a shard is missing, repeated, or from another run or another set of
/// libraries.
Report mergeShards(std::vector<std::pair<std::string, Report>> shards, RunOptions options);

} // namespace fftcheck::runner
