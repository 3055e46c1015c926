#pragma once

#include "core/results/soak.hpp"
#include "runner/schedule/chosen_backends.hpp"

namespace fftcheck::runner {

struct SoakOptions {
    /// Each card executes transforms for this long. Planning and verifying take their own time.
    double seconds = 0;
    /// If this is set, a backend on the GPU soaks every GPU that CUDA sees.
    bool allDevices = false;
    /// The user named the cases, so the soak does not count as a check without each of them.
    bool casesAreNamed = false;
};

/// Returns the cases that are soaked when the user names none.
CaseList defaultSoakCases(bool onGpu);

/// Soaks `run.cases` on every card at once. It calls `watch` several times a second with the report so far, and returns
/// early if the process is interrupted.
SoakReport runSoak(const std::vector<ChosenBackend>& backends, const RunOptions& run, const SoakOptions& options,
                   const std::function<void(const SoakReport&)>& watch);

} // namespace fftcheck::runner
