#pragma once

#include "frontends/preload/event.hpp"

#include <map>
#include <set>
#include <string>

namespace fftcheck::preload {

/// This describes a call that the program made, and how it went.
struct Call {
    const char* name;
    const void* library;
    int handle;
    int status;
};

/// The recorder follows one process's plans, and writes each distinct event once, as soon as it happens.
class Recorder {
public:
    struct Plan {
        PlanRequest request;
        bool ownStream = false;
        bool ownWorkArea = false;
        std::int64_t executions = 0;
    };

    Recorder();

    /// Returns what is known of the call's handle. If the call failed, the failure is noted, and changes to the
    /// returned plan are dropped.
    Plan& planOf(const Call& call);
    void planned(const Call& call, const PlanRequest& request);
    void executed(const Call& call, const void* in, const void* out, bool inverse);
    void destroying(const Call& call);
    /// Writes an event if the call failed, and does nothing if it succeeded.
    void noteFailure(const Call& call);
    void indescribable(const Call& call);

private:
    Event eventFor(Event::Sort sort, const Call& call);
    void write(const Event& event);

    std::string _file;
    std::map<std::pair<const void*, int>, Plan> _plans;
    Plan _dropped;
    /// For the bytes of each request, this counts how many such plans in a row were executed just once.
    std::map<std::string, int> _singleUses;
    std::set<std::string> _written;
};

} // namespace fftcheck::preload
