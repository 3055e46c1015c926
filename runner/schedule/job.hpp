#pragma once

#include "core/case/case.hpp"

namespace fftcheck::runner {

/// A job is one case and the checks to make on it, which share a plan and a reference.
struct Job {
    Case subject;
    Strings checks;
    /// The run does not count as a check without a required job. Founding sizes and the user's cases are required.
    bool required = false;
    /// If this is set, the job must be the first thing that its worker does.
    bool freshProcess = false;
    std::string exampleOf;
    /// This part of the default timeout does not grow with the size. It allows for a cold JIT cache on a busy machine.
    double baseTimeoutSeconds = 120;
    /// This is true if the user named the case.
    bool named = false;
    /// If this is set, a case that passes its only check is then soaked for this long.
    std::optional<double> soakSeconds = std::nullopt;
    /// This says which part to make of a check that has a shared part.
    enum class Part { whole, shared, unshared };
    Part part = Part::whole;
};

/// A footprint counts the bytes that work needs on top of what an idle worker holds.
struct Footprint {
    Index host = 0;
    Index device = 0;

    Index total() const { return host + device; }
    Footprint operator+(Footprint other) const { return {host + other.host, device + other.device}; }
    Footprint operator*(Index times) const { return {host * times, device * times}; }
};

/// Says whether, with --exclusive, nothing may run beside the job.
bool needsWholeGpu(const Job& job);
/// Estimates the bytes that a cuFFT plan takes besides its buffers.
Index planBytes(const Case& c);
/// Returns a generous guess at the job's peak use of memory.
Footprint footprintOf(const Job& job, bool onGpu);
/// Returns the seconds allowed for one check, or one execution of a sequence, which are far more than a healthy library
/// needs.
double defaultTimeout(const Job& job);

} // namespace fftcheck::runner
