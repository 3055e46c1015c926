#include "intercept/shim/preload/plan_registry.hpp"

#include <algorithm>
#include <cstring>

namespace fftcheck::shim {
namespace {

std::int64_t misalignmentOf(const void* pointer) {
    return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(pointer) % 16);
}

bool isShuffled(const void* descriptor) {
    // This is the start of a cudaLibXtDesc, and these are two values of cufftXtSubFormat.
    struct {
        int version;
        void* parts;
        int library;
        int subFormat;
    } start{};
    constexpr int inPlaceShuffled = 3;
    constexpr int inputShuffled1d = 4;
    std::memcpy(&start, descriptor, sizeof start);
    return start.subFormat == inPlaceShuffled || start.subFormat == inputShuffled1d;
}

Event eventOf(Event::Type type, const Call& call, const Plan& plan) {
    Event event{type, {}, call.status, plan.request, plan.distribution, plan.gpus};
    std::string_view(call.name).copy(event.call, sizeof event.call - 1);
    return event;
}

} // namespace

PlanRegistry::Plans::iterator PlanRegistry::find(const Call& call) {
    auto known = _plans.find(call.handle);
    if (known == _plans.end() || known->second.library == call.library) {
        return known;
    }
    const auto [first, end] = _plans.equal_range(call.handle);
    known = std::find_if(first, end, [&](const auto& entry) { return entry.second.library == call.library; });
    return known != end ? known : _plans.end();
}

Plan& PlanRegistry::planOf(const Call& call) {
    const auto known = find(call);
    return (known != _plans.end() ? known : _plans.emplace(call.handle, Plan{call.library}))->second;
}

const void* PlanRegistry::libraryOf(int handle, const void* preferred) const {
    const void* library = nullptr;
    for (auto [next, end] = _plans.equal_range(handle); next != end; ++next) {
        if (const Plan& plan = next->second; plan.created && (library == nullptr || plan.library == preferred)) {
            library = plan.library;
        }
    }
    return library != nullptr ? library : preferred;
}

Event PlanRegistry::eventFor(Event::Type type, const Call& call) {
    const auto known = find(call);
    return eventOf(type, call, known != _plans.end() ? known->second : Plan());
}

Execution PlanRegistry::beginExecution(const Call& call, void* in, void* out, bool inverse) {
    Plan& plan = planOf(call);
    ++plan.executions;
    ++plan.uses;
    Execution execution{call, eventOf(Event::Type::execution, call, plan), plan, in, out};
    Event& event = execution.event;
    if (std::string_view(call.name).find("Descriptor") == std::string_view::npos) {
        event.inMisalignment = misalignmentOf(in);
        event.outMisalignment = misalignmentOf(out);
    } else if (event.distribution == Distribution::oneGpu) {
        event.distribution = Distribution::severalGpus; // The pointers are descriptors, and not buffers.
    } else if (event.gpus > 1 && in != nullptr) {
        event.shuffled = isShuffled(in) ? 1 : 0;
    }
    event.inverse = inverse ? 1 : 0;
    event.inplace = in == out ? 1 : 0;
    event.ownStream = plan.stream != nullptr ? 1 : 0;
    event.ownWorkArea = plan.workArea ? 1 : 0;
    return execution;
}

bool PlanRegistry::wasUsedDuring(const Execution& execution) {
    const auto known = find(execution.call);
    return known == _plans.end() || known->second.uses != execution.plan.uses;
}

std::optional<Event> PlanRegistry::destroy(const Call& call) {
    constexpr int replanningThreshold = 3;
    const Plan& plan = planOf(call);
    int& inARow = _singleUses[bytesOf(plan.request)];
    inARow = plan.executions == 1 ? inARow + 1 : 0;
    const Event event = eventOf(Event::Type::replanning, call, plan);
    _plans.erase(find(call));
    return inARow >= replanningThreshold ? std::optional(event) : std::nullopt;
}

} // namespace fftcheck::shim
