#pragma once

#include "backends/interface/built_in.hpp"
#include "runner/host/machine.hpp"
#include "runner/options.hpp"

namespace fftcheck::runner {

/// This is a backend that a run has chosen, as the parent knows it without loading it.
struct ChosenBackend {
    /// This is a built-in backend's name, or a plugin's path as the user gave it.
    std::string name;
    std::filesystem::path module;
    const backends::BackendDescriptor* descriptor;
    /// This says why it cannot run, where that is known without trying.
    std::string unavailable;
    bool required = true;
    /// `auto` added it beside the main backend, so `time` and `memory` leave it out.
    bool secondary = false;
};

/// Takes a built-in backend's name or a module's path. Throws BadInput.
ChosenBackend describeBackend(const std::string& name);
/// Those named; else the GPU's if there is NVIDIA hardware, working or not; else the CPU's.
std::vector<ChosenBackend> chooseBackends(const RunOptions& options, const Machine& machine);

} // namespace fftcheck::runner
