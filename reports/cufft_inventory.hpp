#pragma once

#include "backends/interface/installed_cuffts.hpp"
#include "core/results/report.hpp"

namespace fftcheck::reports {

/// The inventory is what `fftcheck env` says of the machine's cuFFTs.
struct CufftInventory {
    struct Entry {
        backends::InstalledCufft cufft;
        /// These backends loaded it.
        Strings usedBy;
    };

    /// A library that a backend loaded is listed wherever it lies.
    CufftInventory(const std::vector<backends::InstalledCufft>& installed, const std::vector<BackendRecord>& backends);

    std::string text() const;

    std::vector<Entry> entries;
    /// There is one for each backend whose cuFFT is older than its GPU.
    Strings warnings;
};

} // namespace fftcheck::reports
