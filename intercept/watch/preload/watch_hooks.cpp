// The hooks of `fftcheck watch`. They give each execution its outcome, or queue a check that will.

#include "intercept/shim/preload/fork_safe_singleton.hpp"
#include "intercept/watch/preload/by_bytes.hpp"
#include "intercept/watch/preload/result_poller.hpp"
#include "intercept/watch/preload/sampling.hpp"

#include <array>
#include <unordered_map>
#include <utility>

namespace fftcheck::watch {
namespace {

/// Lengths 2m and 2m + 1 both give m + 1 bins, and frameworks assume the even one unless they are told. This detects an
/// even C2R that follows an odd R2C with the same half spectrum. It goes by the calls, since the data of a smooth
/// signal do not show it.
class OddLengthDetector {
public:
    /// Takes note of a real transform, and says whether it is such a C2R.
    bool losesOddLength(const shim::Execution& execution, const ChecksumPlan& plan) {
        constexpr std::size_t mostShapes = 4096;
        const shim::PlanRequest& request = execution.event.plan;
        std::array<Index, 5> shape{request.n[0], request.n[1], request.n[2], request.batch, plan.precision};
        const bool isOdd = shape[request.rank - 1] % 2 == 1;
        const bool isForward = plan.out.complex;
        shape[request.rank - 1] /= 2;
        if (_byShape.size() > mostShapes) {
            _byShape.clear();
        }
        History& history = _byShape[shape];
        if (isForward && isOdd) {
            history.oddSpectrum = execution.out;
        } else if (isForward || isOdd) {
            history = {nullptr, true};
        }
        return !isForward && !isOdd && history.oddSpectrum != nullptr &&
               (history.oddSpectrum == execution.in || !history.isAmbiguous);
    }

private:
    struct History {
        const void* oddSpectrum = nullptr;
        /// The program also has even spectra of this shape, or has inverted an odd one correctly. Then only the very
        /// buffer of the odd R2C is taken for an odd spectrum.
        bool isAmbiguous = false;
    };
    std::unordered_map<std::array<Index, 5>, History, ByBytes> _byShape;
};

/// What is done before and after one execution. Whatever goes wrong here, the execution goes ahead.
class WatchedExecution {
public:
    WatchedExecution(const EventHandle& event, const shim::Execution& execution)
        : _event(event), _execution(execution), _state(static_cast<PlanState*>(execution.plan.state.get())) {}

    void before() {
        try {
            _skipped = beginCheck();
        } catch (const std::exception& error) {
            _skipped = Outcome::checkFailed;
            _error = error.what();
        }
    }

    void after(shim::ExecResult result) {
        if (result.status != 0) {
            setOutcome(Outcome::failed);
        } else if (result.planWasShared) {
            setOutcome(Outcome::twoThreads); // The plan's stream may not have been the one that we know.
        } else if (_skipped) {
            setOutcome(*_skipped, _error);
        }
        try {
            endCheck();
        } catch (const std::exception& error) {
            _skipped = Outcome::checkFailed;
            setOutcome(Outcome::checkFailed, error.what());
        }
        if (_skipped == Outcome::checkFailed) {
            ContextResources::detectLostContexts();
        }
        // An allowed outcome must not hide that a graph's launches go unchecked.
        if (_capture && result.status == 0 && _hasOutcome && _skipped != Outcome::captured) {
            _event.report(Outcome::captured, {_event.countOccurrences()});
        }
    }

private:
    /// A capture is counted as an execution only if it has an outcome. Otherwise its launches are.
    Index number() { return _number = _number > 0 ? _number : _event.countOccurrences(); }

    void report(Outcome outcome, const std::string& details = "") { _event.report(outcome, {number()}, details); }

    /// Only the first call counts.
    void setOutcome(Outcome outcome, const std::string& details = "") {
        if (!std::exchange(_hasOutcome, true)) {
            report(outcome, details);
        }
    }

    /// Queues the first half of a check, or returns why there is none.
    std::optional<Outcome> beginCheck() {
        const ChecksumPlan& plan = _event.checksumPlan();
        if (_execution.event.distribution == shim::Distribution::severalProcesses) {
            return Outcome::severalProcesses;
        }
        if (!plan.exists || _execution.plan.hasCallback || _state == nullptr) {
            return Outcome::indescribable;
        }
        // A thread that has yet to call CUDA has no context.
        const Context current = currentContext();
        if (_state->context == nullptr || (current != nullptr && current != _state->context)) {
            return Outcome::otherContext;
        }
        // Most executions of a fast loop are not sampled, so they ask as little of the driver as they can.
        std::optional<InContext> inContext;
        if (current == nullptr) {
            inContext.emplace(_state->context);
        }
        _capture = captureOf(_execution.plan.stream);
        if (_capture && _capture->graph == nullptr) {
            return Outcome::captured;
        }
        const bool losesLength = plan.in.complex != plan.out.complex &&
                                 shim::LockedSingleton<OddLengthDetector>()->losesOddLength(_execution, plan);
        if (losesLength) {
            _event.report(Outcome::oddLengthLost, {_capture ? 1 : number()});
        }
        if (std::size_t bytes = 0; _state->workBytes < 0) {
            askCufft(_execution.call, "cufftGetSize", _execution.call.handle, &bytes);
            _state->workBytes = static_cast<Index>(bytes);
        }
        const Sample sampled =
            sample(_execution, _capture.has_value(), *_state, *_event.settings().seed, _event.gpuSeconds);
        // One plan serves several cases, as at different pointer offsets. Each case's first execution is chosen.
        const bool isChosen = _capture || number() == 1 || sampled.isChosen || _event.settings().checksAll;
        const std::uint64_t digest = buffersDigest();
        auto& validated = _event.validatedBuffers[digest % std::size(_event.validatedBuffers)];
        if (!isChosen && validated == digest >> 32U) {
            return Outcome::notSampled;
        }
        const ChargedTime charged;
        const InContext relaxed(_state->context);
        checkAllocations();
        const bool isMisaligned = _execution.event.inMisalignment % plan.in.elementBytes != 0 ||
                                  _execution.event.outMisalignment % plan.out.elementBytes != 0;
        if (_hasOutcome || isMisaligned) {
            return Outcome::misaligned;
        }
        validated = digest >> 32U;
        return isChosen ? queueFirstHalf(sampled) : Outcome::notSampled;
    }

    std::uint64_t buffersDigest() const {
        std::uint64_t digest = 1;
        for (const void* buffer : {_execution.in, _execution.out, _execution.plan.workArea.value_or(nullptr)}) {
            digest = checksums::mixed(digest + reinterpret_cast<std::uintptr_t>(buffer));
        }
        return digest;
    }

    std::optional<Outcome> queueFirstHalf(const Sample& sampled) {
        _resources = ContextResources::current(_event.settings());
        auto slot = _resources == nullptr
                        ? nullptr
                        : _resources->slotFor(_event, identityOf(_execution.plan.stream, _capture.has_value()),
                                              _capture ? _capture->id + 1 : 0,
                                              destroysInput(_event.checksumPlan(), _execution));
        if (!slot) {
            queueIdlePass();
            return Outcome::noRoom;
        }
        if (_capture) {
            keepWithGraph(_capture->graph, slot);
        }
        _arguments = slot->argumentsFor(_execution, _number, sampled.areaNumber);
        slot->queueBefore(_arguments, _execution);
        _slot = std::move(slot);
        return std::nullopt;
    }

    /// An executable can be updated only from a graph with the same nodes, so every capture gets two of ours.
    void queueIdlePass() const {
        if (_capture && _resources != nullptr) {
            _resources->gpu().launch(_event.checksumPlan().precision, {}, {}, _execution.plan.stream);
        }
    }

    void endCheck() {
        if (_resources == nullptr) {
            return;
        }
        const ChargedTime charged;
        const InContext inContext(_state->context);
        if (!_slot) {
            return queueIdlePass();
        }
        _arguments.discardsResult = _hasOutcome;
        _slot->queueAfter(_arguments, _execution);
        deliverResultsOf(_slot);
        // The launches of a graph are charged as their results arrive.
        spendTime(_capture ? 0 : _event.gpuSeconds.load());
    }

    /// What this finds is reported at once, since the execution may crash the program.
    void checkAllocations() {
        requireRoom("input", _execution.in, _event.checksumPlan().in.bytes, Outcome::bufferTooSmall);
        requireRoom("output", _execution.out, _event.checksumPlan().out.bytes, Outcome::bufferTooSmall);
        if (_execution.plan.workArea && _state->workBytes > 0) {
            requireRoom("work area", *_execution.plan.workArea, _state->workBytes, Outcome::workAreaTooSmall);
        }
    }

    void requireRoom(const char* what, const void* address, Index needed, Outcome ifTooSmall) {
        const std::optional<Index> room = roomAt(address);
        if (!room && _capture && address != nullptr) {
            return; // A graph's own allocations are not mapped until it is launched.
        }
        if (!room) {
            setOutcome(Outcome::notGpuMemory,
                       std::string("It is the ") + what + (address == nullptr ? ", which is null." : "."));
        } else if (*room < needed) {
            setOutcome(ifTooSmall, std::string("The ") + what + " needs " + std::to_string(needed) +
                                       " bytes, and its allocation ends after " + std::to_string(*room) + ".");
        }
    }

    const EventHandle& _event;
    const shim::Execution& _execution;
    Index _number = 0;
    PlanState* _state;
    bool _hasOutcome = false;
    /// Why there is no check. It becomes the outcome unless the call fails.
    std::optional<Outcome> _skipped;
    std::string _error;
    std::optional<Capture> _capture;
    ContextResources* _resources = nullptr;
    std::shared_ptr<CheckSlot> _slot;
    CheckArgs _arguments{};
};

} // namespace
} // namespace fftcheck::watch

namespace fftcheck::shim {

const char* sessionVariable() { return watchFolderVariable; }

std::shared_ptr<void> onPlanned() {
    const auto state = std::make_shared<watch::PlanState>();
    state->context = watch::currentContext();
    return state;
}

void onExecution(const Execution& execution, const std::function<ExecResult()>& perform) {
    const watch::EventHandle* event = watch::EventHandle::of(execution.call, execution.event);
    if (event == nullptr) {
        perform();
        return;
    }
    watch::WatchedExecution watched(*event, execution);
    watched.before();
    const ExecResult result = perform();
    if (result.status != 0) {
        Event failure = execution.event;
        failure.status = result.status;
        onEvent(execution.call, failure);
    }
    watched.after(result);
}

void onEvent(const Call& call, const Event& event) {
    if (const watch::EventHandle* handle = watch::EventHandle::of(call, event)) {
        handle->countOccurrences();
    }
    if (event.status != 0) {
        watch::ContextResources::detectLostContexts();
    }
}

} // namespace fftcheck::shim
