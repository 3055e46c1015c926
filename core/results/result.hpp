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

/// What went wrong, gravest first. Fixtures match on it, and shrinking keeps it.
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
    notLeast,
    notReplayed,
    contextChanged,
    // Habits, which break no promise but can hurt:
    lowEstimate,
    inputGapWrite,
    movedOutput,
    undefinedResult,
    retried,
};
FFTCHECK_NAMES(Symptom, "crash", "gpu-fault", "timeout", "library-error", "wrong-values", "second-execution",
               "cross-talk", "thread-race", "stray-write", "gap-write", "input-modified", "not-refused", "leak",
               "work-size", "not-least", "not-replayed", "context-changed", "low-estimate", "input-gap-write",
               "moved-output", "undefined-result", "retried")

Status statusOf(Symptom symptom);

/// Wrong outputs that can be recognised, besides a multiple of the right one.
enum class WrongForm { none, neverWritten, blockwiseCircular };
FFTCHECK_NAMES(WrongForm, "none", "never-written", "blockwise-circular")

/// One thing that went wrong, in enough detail for a fixture to tell its own defect from another.
struct Finding {
    Symptom symptom;
    std::string message;
    /// The case whose execution showed it. It is empty where that cannot be told.
    std::string caseText;
    /// The code that the library returned.
    std::optional<int> code;
    /// The relative L2 error of wrong values. It is infinite if any of them is NaN.
    std::optional<double> error;
    /// The output is the right one times this, to rounding error.
    std::optional<double> factor;
    WrongForm form = WrongForm::none;
    /// The fixture that describes it.
    std::string fixture;
};

/// One property of one case on one backend.
struct Result {
    std::string backend;
    std::string property;
    std::string caseText;
    Status status = Status::pass;
    /// The one that decided the status comes first. All are kept, so that a known defect cannot hide a new one.
    std::vector<Finding> findings;
    /// Why the case was not checked, or a remark on the findings.
    std::string note;
    /// The library answered with an error that its documentation allows.
    bool refused = false;
    /// Of the comparison that came closest to its limit.
    std::optional<double> error;
    std::optional<double> limit;
    /// Other cases that the property executed, such as the way back of a round trip.
    Strings involved;
    /// Sizes in bytes and times in seconds.
    std::map<std::string, double> figures;
    /// What a replay or scenario did, a line to a step.
    Strings steps;
    std::string digest;
    std::string cause;
    /// The fixture that this case is an example of.
    std::string exampleOf;
    /// The fixture that describes the findings.
    std::string fixture;
    std::string shrunk;
    /// For OpenCV: whether "OpenCV" or "cuFFT" is at fault.
    std::string layer;
    /// The user named this case.
    bool named = false;
    /// A shortage of memory or threads, or an error of fftcheck's own, ended the check early. The note says which.
    bool brokenOff = false;
    /// The built-in fixtures whose defects spoil the user's case itself, and not only a probe around it.
    Strings affectedBy;
    /// It is called whenever there is news that a crash must not take along.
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
    /// The fixture that describes one of the findings, or an empty string.
    const std::string& fixtureOf(const Finding& finding) const;
};

/// What identifies a result within a run, and matches it in another: backend, case, property and `exampleOf`.
std::uint64_t keyOf(const Result& result);

} // namespace core
} // namespace fftcheck
