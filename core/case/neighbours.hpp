#pragma once

#include "core/case/case.hpp"

namespace fftcheck {
inline namespace core {

/// Well-formed cases of the same kind that are one step simpler than `c`, the boldest steps first.
/// Following them always ends.
std::vector<Case> smallerNeighbours(const Case& c);

} // namespace core
} // namespace fftcheck
