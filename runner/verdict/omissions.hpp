#pragma once

#include "core/results/report.hpp"
#include "runner/options.hpp"

namespace fftcheck::runner {

/// What a run was meant to check and did not, where its counts alone would not show that.
class Omissions {
public:
    /// Takes every result. `required` says that the run is no check without its case.
    void note(const Result& result, bool required);
    Strings list(const RunOptions& options, const Report& report) const;

private:
    /// The first few in the order of their text, whichever arrived first. Each has its reason.
    std::map<std::string, std::string> _skipped;
    bool _moreSkipped = false;
};

} // namespace fftcheck::runner
