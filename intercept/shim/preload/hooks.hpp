#pragma once

// The libraries that `record` and `watch` preload share the code that interposes cuFFT. Each defines the hooks declared
// at the end of this file.

#include "intercept/shim/event.hpp"

#include <functional>
#include <memory>
#include <optional>

namespace fftcheck::shim {

/// A cuFFT call that the program made.
struct Call {
    const char* name;
    /// The load address of the cuFFT that took it.
    const void* library;
    int handle;
    int status;
};

/// What the program has done so far with one cufftHandle.
struct Plan {
    /// As in a Call.
    const void* library = nullptr;
    /// The library made this handle. Otherwise the program has only passed it in.
    bool created = false;
    PlanRequest request;
    void* stream = nullptr;
    /// Empty while the work area is the library's own.
    std::optional<void*> workArea;
    bool hasCallback = false;
    Distribution distribution = Distribution::oneGpu;
    std::int64_t gpus = 0;
    std::int64_t executions = 0;
    /// Counts the executions and the calls that change the plan, to detect use by another thread.
    std::int64_t uses = 0;
    /// What `onPlanned` returned.
    std::shared_ptr<void> state;
};

/// An execution that the program has asked for, before it is passed on to cuFFT.
struct Execution {
    Call call;
    Event event;
    Plan plan;
    void* in;
    void* out;
};

struct ExecResult {
    int status;
    /// Another thread used the plan during the call.
    bool planWasShared;
};

// No lock is held while a hook runs.

/// Returns the name of the environment variable that holds the session's folder.
const char* sessionVariable();
/// Called when a plan has been made. Returns any state to keep with it.
std::shared_ptr<void> onPlanned();
/// Must call `perform` once, which passes the execution on to cuFFT.
void onExecution(const Execution& execution, const std::function<ExecResult()>& perform);
/// Called for every event but an execution.
void onEvent(const Call& call, const Event& event);

} // namespace fftcheck::shim
