#pragma once

#include "core/case/shape.hpp"
#include "core/results/facts.hpp"

#include <filesystem>

namespace fftcheck::runner {

/// What the system's files say of this machine. It never touches CUDA. Tests give it another root.
class Machine {
public:
    explicit Machine(std::filesystem::path root = "/") : _root(std::move(root)) {}

    /// No CUDA error code proves that there is no GPU, so this looks for the hardware itself.
    bool hasNvidiaGpu() const;
    /// Within the affinity mask and any cgroup quota.
    int usableCores() const;
    /// Within any cgroup limit.
    Index availableMemory() const;
    Facts facts() const;

private:
    /// Board, L4T, JetPack and power mode; none on any other machine.
    Facts jetsonFacts() const;
    /// Empty when there is no such file.
    std::string read(const std::filesystem::path& path) const;
    /// This process's cgroup folder for the controller, and those above it.
    std::vector<std::filesystem::path> cgroupFolders(const std::string& controller) const;

    std::filesystem::path _root;
};

} // namespace fftcheck::runner
