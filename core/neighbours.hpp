#pragma once

#include "core/case.hpp"

namespace fftcheck {

/// Well-formed cases of the same kind that are one step simpler than `c`, the boldest steps first.
/// Following them always ends.
std::vector<Case> smallerNeighbours(const Case& c);

} // namespace fftcheck
