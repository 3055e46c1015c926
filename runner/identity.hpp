#pragma once

#include "core/facts.hpp"
#include "runner/options.hpp"

namespace fftcheck {

// Results may be joined, by --resume or by merge, only where these are equal.

/// Everything but the shard that decides which checks a run makes and how it judges them.
std::string selectionOf(const RunOptions& options);
/// The library, GPU model and driver, from a backend's facts.
std::string libraryIdentity(const Facts& facts);

} // namespace fftcheck
