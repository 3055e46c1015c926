#pragma once

#include "core/case/sequence.hpp"

namespace fftcheck {
inline namespace core {

/// Returns the well-formed sequences that are one step simpler, with the boldest steps first. There are few of them,
/// since each is tried in a process of its own.
std::vector<Sequence> smallerSequences(const Sequence& steps);

} // namespace core
} // namespace fftcheck
