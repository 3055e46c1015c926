#pragma once

#include "core/backend.hpp"

namespace fftcheck {

/// Loads one of our modules, or a user's plugin behind the adapter for its memory. Throws, with the cause.
Backend* loadBackend(const std::string& module, BackendSettings settings);

} // namespace fftcheck
