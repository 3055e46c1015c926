#pragma once

// Chooses the executions to check when --all is not given. The checks have a budget of time, which grows by a share of
// the time that passes. While it is nearly full, every execution is chosen. As it empties, the probability falls.

#include "intercept/shim/preload/hooks.hpp"
#include "intercept/watch/preload/driver_api.hpp"

#include <atomic>

namespace fftcheck::watch {

/// Tracks a work area as it moves from stream to stream.
struct AreaHistory {
    AreaHistory();

    /// No other work area has this number.
    std::uint64_t number;
    std::uint64_t lastStream = 0;
    int moves = -1;
};

/// What `watch` keeps with each plan.
struct PlanState {
    Context context = nullptr;
    /// The size of the work area, or -1 until cuFFT has been asked.
    std::atomic<Index> workBytes = -1;
    /// The number of executions in each direction and placement.
    std::atomic<Index> executions[2][2] = {};
    AreaHistory ownArea;
};

struct Sample {
    bool isChosen = false;
    /// Identifies the work area, if the execution uses one. No other execution may use it at the same time.
    std::optional<std::uint64_t> areaNumber;
};

/// Must be called for every execution that could be checked. `seed` is the process's, and `seconds` what a check costs.
Sample sample(const shim::Execution& execution, bool isBeingCaptured, PlanState& state, std::uint64_t seed,
              double seconds);

void spendTime(double seconds);

/// Spends the time for which it lives.
class ChargedTime {
public:
    ChargedTime();
    ChargedTime(const ChargedTime&) = delete;
    ChargedTime& operator=(const ChargedTime&) = delete;
    ~ChargedTime();

private:
    double _start;
};

/// Returns the probability with which a check that costs this much should be made now.
double affordableShare(double seconds);

} // namespace fftcheck::watch
