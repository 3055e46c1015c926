#pragma once

#include "frontends/watch/injected/check.hpp"

namespace fftcheck::watch {

/// Has a thread deliver the check once it is over. That thread only reads the host's memory and never calls CUDA, so
/// nothing that the program does to its context or its streams can clash with it.
void collectWhenOver(std::unique_ptr<Check> check);

} // namespace fftcheck::watch
