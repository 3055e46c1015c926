#pragma once

#include "intercept/shim/preload/hooks.hpp"

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

namespace fftcheck::shim {

/// Tracks one process's plans, and describes what is done with them as events.
class PlanRegistry {
public:
    /// Adds an empty plan if there is none.
    Plan& planOf(const Call& call);
    /// Returns the cuFFT that made the handle. Returns `preferred` if that one did too, or if none did.
    const void* libraryOf(int handle, const void* preferred) const;
    Event eventFor(Event::Type type, const Call& call);
    Execution beginExecution(const Call& call, void* in, void* out, bool inverse);
    /// Says whether another thread has executed or configured the plan since the execution began.
    bool wasUsedDuring(const Execution& execution);
    /// Forgets the plan. Returns an event if it is one of several in a row that each served one execution.
    std::optional<Event> destroy(const Call& call);

private:
    /// By their handles. Two cuFFTs in one process give out the same ones.
    using Plans = std::unordered_multimap<int, Plan>;
    Plans::iterator find(const Call& call);

    Plans _plans;
    /// By the bytes of a request, the number of such plans in a row that were executed just once.
    std::map<std::string, int> _singleUses;
};

} // namespace fftcheck::shim
