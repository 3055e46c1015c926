#include "runner/pool/pacing.hpp"

namespace fftcheck::runner {

bool needsLittleHostWork(const Job& job) {
    constexpr Index mostElements = 1 << 15;
    const Index longDoubleCost = job.subject.precision == Precision::f64 ? 4 : 1;
    return job.subject.elements() <= mostElements / longDoubleCost / static_cast<Index>(job.checks.size());
}

double secondsUntilNextStart(const std::vector<RunningJob>& running) {
    // Longer than sharing the GPU can make a light job. Otherwise sharing would look like a reason for more of it.
    constexpr double compilingSeconds = 0.05;
    double wait = 0;
    std::size_t heldUp = 0;
    for (const RunningJob& job : running) {
        wait = std::max(wait, quickSeconds - job.seconds);
        heldUp += job.seconds >= (job.light ? compilingSeconds : quickSeconds) ? 1 : 0;
    }
    // The more are held up, the likelier that the others will turn out to be, and the less the GPU is what limits.
    constexpr std::size_t mostlyHeldUp = 6;
    if (running.size() - heldUp > 2 * heldUp) {
        return quickSeconds;
    }
    return heldUp >= mostlyHeldUp ? 0 : wait;
}

} // namespace fftcheck::runner
