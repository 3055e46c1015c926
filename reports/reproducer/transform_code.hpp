#pragma once

#include "backends/interface/descriptor.hpp"
#include "reports/reproducer/library_calls.hpp"

namespace fftcheck::reports {

/// This says what a program's `check` does besides comparing values.
enum class Checking { plain, withNanInLastMember, silentWhenRight };

LibraryCalls callsOf(const Case& c, const backends::BackendDescriptor& backend);

/// Returns the code for one transform. It declares `Plan`, the buffers `source` and `target`, `takeNewBuffers()`, and
/// `check(plan, runs)`, which returns how many runs were wrong.
std::string transformCode(const Case& c, const backends::BackendDescriptor& backend, Checking checking);

} // namespace fftcheck::reports
