#pragma once

#include "properties/trial.hpp"

namespace fftcheck {

/// Starts the note of a result that may yet be checked when nothing runs beside it.
constexpr std::string_view outOfMemoryNote = "out of memory";

/// Runs one check, and turns whatever it throws into its result. A result with the symptom `gpuFault` means that
/// this process can do no more.
Result runCheck(Trial& trial, const std::string& name);

} // namespace fftcheck
