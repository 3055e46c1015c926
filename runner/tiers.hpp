#pragma once

#include "core/backend_names.hpp"
#include "runner/job.hpp"
#include "runner/options.hpp"

namespace fftcheck {

/// Cases, each with the properties wanted on it whether or not they apply. The same on every machine.
std::vector<Job> tierJobs(Tier tier, BuiltInBackend dialect, std::uint64_t seed);
/// Only the drawn cases, for a run that goes on for a time.
std::vector<Job> drawnJobs(Tier tier, BuiltInBackend dialect, std::uint64_t seed);

} // namespace fftcheck
