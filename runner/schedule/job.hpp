#pragma once

#include "core/case/case.hpp"

namespace fftcheck::runner {

/// One case and the checks to make on it, which share a plan and a reference.
struct Job {
    Case subject;
    Strings checks;
    /// A founding size, or a case that the user named: the run is no check without it.
    bool required = false;
    /// It must be the first thing that its worker does.
    bool freshProcess = false;
    std::string exampleOf;
    /// The part of the default timeout that does not grow with the size: a cold JIT cache on a busy machine.
    double secondsToCompile = 120;
    /// The user named this case.
    bool named = false;
};

/// Bytes, on top of what an idle worker holds.
struct Footprint {
    Index host = 0;
    Index device = 0;

    Index total() const { return host + device; }
    Footprint operator+(Footprint other) const { return {host + other.host, device + other.device}; }
};

/// Says whether, with --exclusive, nothing may run beside the job.
bool needsWholeGpu(const Job& job);
/// A generous guess at the job's peak.
Footprint footprintOf(const Job& job, bool onGpu);
/// For one check: far more than a healthy library needs.
double defaultTimeout(const Job& job);

} // namespace fftcheck::runner
