#pragma once

namespace fftcheck {
inline namespace core {

/// The load and store callbacks multiply by these gains. Powers of two cost no accuracy, and prove that each callback
/// ran once.
constexpr int loadCallbackGain = 2;
constexpr int storeCallbackGain = 4;

} // namespace core
} // namespace fftcheck
