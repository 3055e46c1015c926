#pragma once

#include "core/support/names.hpp"

#include <functional>
#include <map>

namespace fftcheck {
inline namespace core {

enum class Status { pass, fail, crash, timeout, known, warn, unsupported, skipped };
FFTCHECK_NAMES(Status, "pass", "fail", "crash", "timeout", "known", "warn", "unsupported", "skipped")

inline bool isFailure(Status s) { return s == Status::fail || s == Status::crash || s == Status::timeout; }
inline bool wasChecked(Status s) { return s != Status::unsupported && s != Status::skipped; }

/// A symptom says what went wrong, and the gravest come first. Fixtures match on it, and shrinking keeps it.
enum class Symptom {
    crash,
    gpuFault,
    timeout,
    libraryError,
    wrongValues,
    secondExecution,
    crossTalk,
    threadRace,
    strayWrite,
    gapWrite,
    inputModified,
    notRefused,
    leak,
    workSize,
    sizeNotOptimal,
    notReplayed,
    contextChanged,
    // The rest are habits, which break no promise but can hurt.
    lowEstimate,
    inputGapWrite,
    movedOutput,
    undefinedResult,
    retried,
    otherBits,
};
FFTCHECK_NAMES(Symptom, "crash", "gpu-fault", "timeout", "library-error", "wrong-values", "second-execution",
               "cross-talk", "thread-race", "stray-write", "gap-write", "input-modified", "not-refused", "leak",
               "work-size", "not-least", "not-replayed", "context-changed", "low-estimate", "input-gap-write",
               "moved-output", "undefined-result", "retried", "other-bits")

Status statusOf(Symptom symptom);

/// These forms of wrong output can be recognised, besides a multiple of the right one.
enum class WrongForm { none, neverWritten, blockwiseCircular, startOfFull };
FFTCHECK_NAMES(WrongForm, "none", "never-written", "blockwise-circular", "start-of-full")

/// This says what a failure did when it was tried again in a fresh worker.
enum class Recurrence {
    untried,
    confirmed,
    /// It fails only after other steps, which `shrunk` lists.
    afterOthers,
    /// It comes and goes.
    intermittent,
    notRepeated
};
FFTCHECK_NAMES(Recurrence, "untried", "confirmed", "after-others", "intermittent", "not-repeated")

/// A finding describes one thing that went wrong, in enough detail for a fixture to tell its own defect from another.
struct Finding {
    Symptom symptom;
    std::string message;
    /// The execution of this case showed the finding. The text is empty where the case cannot be told.
    std::string caseText;
    /// The library returned this code.
    std::optional<int> code;
    /// This is the relative L2 error of wrong values. It is infinite if any of them is NaN.
    std::optional<double> error;
    /// The output is the right one times this, to rounding error.
    std::optional<double> factor;
    WrongForm form = WrongForm::none;
    /// This fixture describes the finding.
    std::string fixture;
};

/// A result is the outcome of checking one property of one case on one backend.
struct Result {
    std::string backend;
    std::string property;
    std::string caseText;
    Status status = Status::pass;
    /// The finding that decided the status comes first. All are kept, so that a known defect cannot hide a new one.
    std::vector<Finding> findings;
    /// The note says why the case was not checked, or remarks on the findings.
    std::string note;
    /// The library answered with an error that its documentation allows.
    bool refused = false;
    /// The error and the limit are those of the comparison that came closest to its limit.
    std::optional<double> error;
    std::optional<double> limit;
    /// The property also executed these cases, such as the way back of a round trip.
    Strings involved;
    /// Sizes are in bytes, and times are in seconds.
    std::map<std::string, double> figures;
    /// These say what a replay or scenario did, with one line for each step.
    Strings steps;
    std::string digest;
    std::string cause;
    /// The case is an example of this fixture.
    std::string exampleOf;
    /// This fixture describes the findings.
    std::string fixture;
    std::string shrunk;
    Recurrence recurrence = Recurrence::untried;
    /// Where one plan was wrong and then right again, this share of its executions was wrong.
    std::optional<double> rate;
    /// For OpenCV, the layer says whether "OpenCV" or "cuFFT" is at fault.
    std::string layer;
    /// The user named this case.
    bool named = false;
    /// A shortage of memory or threads, or an error of fftcheck's own, ended the check early. The note says which.
    bool brokenOff = false;
    /// The defects of these built-in fixtures spoil the user's case itself, and not only a probe around it.
    Strings affectedBy;
    /// The listener is called whenever there is news that must not be lost in a crash.
    std::function<void(const Result&)> listener;

    /// Records a finding, and sets the status by the gravest. A finding that differs from an earlier one only in the
    /// numbers of its message is merged with it, and the larger error stands.
    void add(Finding finding);
    void add(Symptom symptom, std::string text) { add({symptom, std::move(text)}); }
    /// Takes in what an earlier, unfinished try at the same check saw.
    void absorb(const Result& earlier);
    void notChecked(Status reason, std::string why);
    void breakOff(std::string why);
    void tellListener() const;
    bool has(Symptom symptom) const;
    std::string message() const;
    /// Returns the fixture that describes one of the findings, or an empty string if none does.
    const std::string& fixtureOf(const Finding& finding) const;
};

/// Returns the key that identifies a result within a run, and matches it in another. It is made from the backend, the
/// case, the property and `exampleOf`.
std::uint64_t keyOf(const Result& result);

} // namespace core
} // namespace fftcheck
