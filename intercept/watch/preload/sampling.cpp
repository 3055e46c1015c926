#include "intercept/watch/preload/sampling.hpp"

#include "intercept/shim/connection.hpp"
#include "intercept/shim/preload/fork_safe_singleton.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace fftcheck::watch {
namespace {

constexpr Index firstExecutions = 4;
/// This leaves room within 5% for what cannot be measured, such as the caches that a check evicts.
constexpr double shareOfTime = 0.02;
/// What any execution costs the program, with its plan's other calls. Timing each would add a fifth to that.
constexpr double secondsForEachCall = 2e-6;
constexpr double largestBudget = 0.03;
constexpr double largestDebt = 0.1;
constexpr double leastShare = 1.0 / 256;
/// An overlap shows only if both executions are checked, which random sampling seldom does. So a work area's first
/// moves between streams are checked too.
constexpr int firstMoves = 64;

struct Sampler {
    std::uint64_t draws = 0;
    std::unordered_map<const void*, AreaHistory> callersAreas;
    /// In seconds. It is negative after checks that had to be made.
    double budget = largestBudget;
    double updatedAt = shim::monotonicSeconds();

    /// Returns SplitMix64's next number in [0, 1). A random choice cannot fall into step with a loop of the program.
    double draw(std::uint64_t seed) {
        return 0x1p-53 * static_cast<double>(checksums::mixed(seed + ++draws * 0x9e3779b97f4a7c15U) >> 11U);
    }

    double shareFor(double seconds) {
        const double now = shim::monotonicSeconds();
        const double most = std::max(largestBudget, 3 * seconds);
        budget = std::clamp(budget + shareOfTime * (now - std::exchange(updatedAt, now)), -std::max(largestDebt, most),
                            most);
        return std::clamp(budget / (most * 2 / 3), leastShare, 1.0);
    }
};

} // namespace

void spendTime(double seconds) { shim::LockedSingleton<Sampler>()->budget -= seconds; }

double affordableShare(double seconds) { return shim::LockedSingleton<Sampler>()->shareFor(seconds); }

ChargedTime::ChargedTime() : _start(shim::monotonicSeconds()) {}

ChargedTime::~ChargedTime() {
    // Anything longer is setting up, which is paid once, or waiting for room in the stream's queue, as the program
    // would.
    constexpr double mostSeconds = 200e-6;
    spendTime(std::min(shim::monotonicSeconds() - _start, mostSeconds));
}

AreaHistory::AreaHistory() {
    static std::atomic<std::uint64_t> last;
    number = ++last;
}

Sample sample(const shim::Execution& execution, bool isBeingCaptured, PlanState& state, std::uint64_t seed,
              double seconds) {
    constexpr std::size_t mostAreas = 4096;
    const std::uint64_t streamId = state.workBytes > 0 ? identityOf(execution.plan.stream, isBeingCaptured) : 0;
    const shim::LockedSingleton<Sampler> sampler;
    sampler->budget -= secondsForEachCall;
    const Index earlier = state.executions[execution.event.inverse][execution.event.inplace]++;
    Sample chosen{earlier < firstExecutions || sampler->draw(seed) < sampler->shareFor(seconds)};

    const std::optional<void*>& given = execution.plan.workArea;
    if (state.workBytes == 0) {
        return chosen;
    }
    if (sampler->callersAreas.size() == mostAreas) {
        sampler->callersAreas.clear();
    }
    AreaHistory& area = given ? sampler->callersAreas[*given] : state.ownArea;
    chosen.areaNumber = area.number;
    if (area.moves < firstMoves && (area.moves < 0 || streamId != area.lastStream)) {
        area.lastStream = streamId;
        chosen.isChosen = ++area.moves > 0 || chosen.isChosen;
    }
    return chosen;
}

} // namespace fftcheck::watch
