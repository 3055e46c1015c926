#pragma once

#include "core/results/facts.hpp"
#include "runner/options.hpp"

namespace fftcheck::runner {

// Results may be joined, by --resume or by merge, only where these are equal.

/// Everything but the shard that decides which checks a run makes. Fixtures are no part of it, since results are
/// judged again when they are joined.
std::string selectionOf(const RunOptions& options);
/// The library, GPU model and driver, from a backend's facts.
std::string libraryIdentity(const Facts& facts);
/// An identity for people to read, in which cuFFT's version has its CUDA release.
std::string identityText(const std::string& identity);

} // namespace fftcheck::runner
