#pragma once

#include "core/report.hpp"
#include "runner/options.hpp"

namespace fftcheck {

/// Told of a run as it goes.
class Observer {
public:
    virtual ~Observer() = default;
    /// `planned` is the number of results that the backend is now expected to give.
    virtual void onStage(const std::string& /*backend*/, const std::string& /*stage*/, std::size_t /*planned*/) {}
    virtual void onResult(const Result& /*result*/) {}
};

/// The one runner behind the command line and ctest: schedule, run, match known defects, shrink and judge.
Report runConformance(const RunOptions& options, Observer& observer);

} // namespace fftcheck
