#pragma once

#include "core/case/shape.hpp"
#include "core/results/facts.hpp"

#include <filesystem>

namespace fftcheck::runner {

/// This class reads what the system's files say of the machine. It never touches CUDA. Tests give it another root.
class Machine {
public:
    explicit Machine(std::filesystem::path root = "/") : _root(std::move(root)) {}

    /// No CUDA error code proves that there is no GPU, so this looks for the hardware itself.
    bool hasNvidiaGpu() const;
    /// Returns the number of cores that the affinity mask and any cgroup quota allow.
    int usableCores() const;
    /// Returns the bytes of memory that are available, within any cgroup limit.
    Index availableMemory() const;
    Facts facts() const;

private:
    /// Returns a Jetson's board, L4T release, JetPack release and power mode. Any other machine has no such facts.
    Facts jetsonFacts() const;
    /// Returns the text of a file under the root. The text is empty if there is no such file.
    std::string read(const std::filesystem::path& path) const;
    /// Returns this process's cgroup folder for the controller, and the folders above it.
    std::vector<std::filesystem::path> cgroupFolders(const std::string& controller) const;

    std::filesystem::path _root;
};

} // namespace fftcheck::runner
