#include "frontends/preload/injected/recorder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace fftcheck::preload {
namespace {

template <class Plain> std::string bytesOf(const Plain& plain) {
    static_assert(std::has_unique_object_representations_v<Plain>);
    return {reinterpret_cast<const char*>(&plain), sizeof plain};
}

std::int64_t misalignmentOf(const void* pointer) {
    return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(pointer) % 16);
}

} // namespace

Recorder::Recorder() {
    const char* file = std::getenv(eventFileVariable);
    _file = file != nullptr ? file : "";
}

Recorder::Plan& Recorder::planOf(const Call& call) {
    if (call.status == 0) {
        return _plans[{call.library, call.handle}];
    }
    noteFailure(call);
    return _dropped;
}

void Recorder::planned(const Call& call, const PlanRequest& request) {
    Event event = eventFor(Event::Sort::failure, call);
    event.plan = request;
    std::memcpy(event.plan.call, event.call, sizeof event.call);
    if (call.status != 0) {
        write(event);
    } else {
        planOf(call).request = event.plan;
    }
}

void Recorder::executed(const Call& call, const void* in, const void* out, bool inverse) {
    Event event = eventFor(Event::Sort::execution, call);
    Plan& plan = _plans[{call.library, call.handle}];
    ++plan.executions;
    event.inverse = inverse ? 1 : 0;
    event.inplace = in == out ? 1 : 0;
    event.inMisalignment = misalignmentOf(in);
    event.outMisalignment = misalignmentOf(out);
    event.ownStream = plan.ownStream ? 1 : 0;
    event.ownWorkArea = plan.ownWorkArea ? 1 : 0;
    write(event);
}

void Recorder::noteFailure(const Call& call) {
    if (call.status != 0) {
        write(eventFor(Event::Sort::failure, call));
    }
}

void Recorder::destroying(const Call& call) {
    constexpr int replanningThreshold = 3;
    const Plan& plan = planOf(call);
    int& inARow = _singleUses[bytesOf(plan.request)];
    inARow = plan.executions == 1 ? inARow + 1 : 0;
    if (inARow == replanningThreshold) {
        write(eventFor(Event::Sort::replanning, call));
    }
    _plans.erase({call.library, call.handle});
}

void Recorder::indescribable(const Call& call) {
    write(eventFor(call.status == 0 ? Event::Sort::indescribable : Event::Sort::failure, call));
}

Event Recorder::eventFor(Event::Sort sort, const Call& call) {
    Event event{sort};
    std::snprintf(event.call, sizeof event.call, "%s", call.name);
    event.status = call.status;
    if (const auto known = _plans.find({call.library, call.handle}); known != _plans.end()) {
        event.plan = known->second.request;
    }
    return event;
}

void Recorder::write(const Event& event) {
    if (_file.empty() || !_written.insert(bytesOf(event)).second) {
        return;
    }
    // The file is opened each time, since the program may close descriptors that it does not know. A single write is
    // never torn.
    const int file = open(_file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0 || ::write(file, &event, sizeof event) != sizeof event) {
        std::fprintf(stderr, "fftcheck record: a call of %s is not recorded: cannot write '%s'\n", event.call,
                     _file.c_str());
    }
    close(file);
}

} // namespace fftcheck::preload
