#pragma once

#include "core/report.hpp"

namespace fftcheck {

/// Joins all the shards of one run, each given with its name for errors. Throws BadInput if one is missing,
/// repeated, or from another run or another set of libraries.
Report mergeShards(std::vector<std::pair<std::string, Report>> shards);

} // namespace fftcheck
