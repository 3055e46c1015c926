#pragma once

// The requests that a watched process makes of fftcheck.

#include "intercept/shim/preload/hooks.hpp"
#include "intercept/watch/protocol.hpp"

#include <vector>

namespace fftcheck::watch {

/// A process's link with fftcheck for one distinct event at one call site. It lasts as long as the process.
class EventHandle {
public:
    /// Tells fftcheck of the event if this process has not done so. Returns null if fftcheck cannot be reached.
    static const EventHandle* of(const shim::Call& call, const shim::Event& event);

    const ChecksumPlan& checksumPlan() const { return _checksumPlan; }
    const Settings& settings() const { return _settings; }
    /// Returns a bit for each CheckStatus whose buffers fftcheck still wants.
    std::uint32_t wantedMismatches() const;

    /// Counts more occurrences, and returns the number of the last.
    Index countOccurrences(Index count = 1) const { return _counters->seen += count; }
    /// Adds to this outcome's counter without sending a message.
    void count(Outcome outcome, Index count) const { (*_counters)[outcome] += count; }
    /// Counts the outcome, and sends the occurrence and the details if it is the first.
    void report(Outcome outcome, Occurrence occurrence, const std::string& details = "", Index count = 1) const;
    /// The input and the output follow `saved` in memory.
    void sendBuffers(Occurrence occurrence, const checksums::SavedBuffers& saved) const;
    /// Throws std::runtime_error if fftcheck cannot be reached.
    std::vector<std::byte> fetchWeights() const;

    /// Some sets of buffers that were found large enough. The low bits of a digest choose the entry for its high bits.
    mutable std::atomic<std::uint32_t> validatedBuffers[256] = {};
    /// The time that a check takes on the GPU, as last measured.
    mutable std::atomic<double> gpuSeconds = 0;

private:
    Settings _settings;
    Index _index = 0;
    EventCounters* _counters = nullptr;
    ChecksumPlan _checksumPlan;
};

/// Calls a function of the cuFFT that took the call, bypassing our interposers. Returns false if that fails.
bool askCufft(const shim::Call& call, const char* function, int argument, void* answer);

} // namespace fftcheck::watch
