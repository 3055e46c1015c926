#pragma once

// What cuFFT's guide promises for a plan on several GPUs.

#include "core/case/case.hpp"

namespace fftcheck {
inline namespace core {

constexpr Index mostGpusInPlan = 16;
/// One transform of rank 2 or 3 needs this many points on each axis.
constexpr Index shortestDistributedAxis = 32;

/// Says whether the input is one line in permuted order, which has a format of its own. Axes of length 1 do not count.
bool isShuffledLine(const Case& c);

/// Says whether the plan leaves its output on the GPUs in cuFFT's permuted order. One transform of rank 2 or 3 turns
/// either order into the other, one of rank 1 always permutes, and a batch never does.
bool hasPermutedOutput(const Case& c);

// Each of these returns nothing for a case on one GPU.

/// Returns the reason if the case cannot be put to cuFFT's functions for several GPUs.
std::optional<std::string> whyNotOnSeveralGpus(const Case& c);
/// Returns the reason if the case is outside the documented limits, so that cuFFT may refuse it.
std::optional<std::string> whyBeyondMultiGpuLimits(const Case& c);

} // namespace core
} // namespace fftcheck
