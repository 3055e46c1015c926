#pragma once

namespace fftcheck {
inline namespace core {

/// Our callbacks multiply by these. Powers of two cost no accuracy, and prove that each callback ran once.
constexpr int loadCallbackGain = 2;
constexpr int storeCallbackGain = 4;

} // namespace core
} // namespace fftcheck
