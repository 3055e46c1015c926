#pragma once

#include "backends/interface/backend.hpp"

namespace fftcheck::runner {

/// Loads one of our modules, or a user's plugin behind the adapter for its memory. If it cannot, it throws an exception
/// that gives the cause.
backends::Backend* loadBackend(const std::string& module, backends::BackendSettings settings);

} // namespace fftcheck::runner
