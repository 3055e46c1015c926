#pragma once

#include "core/names.hpp"

#include <map>

namespace fftcheck {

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
    // Habits, which break no promise but can hurt:
    lowEstimate,
    inputGapWrite,
    movedOutput,
    undefinedResult,

};
FFTCHECK_NAMES(Symptom, "crash", "gpu-fault", "timeout", "library-error", "wrong-values", "second-execution",
               "cross-talk", "thread-race", "stray-write", "gap-write", "input-modified", "not-refused", "leak",
               "work-size", "not-least", "not-replayed", "low-estimate", "input-gap-write", "moved-output",
               "undefined-result")

Status statusOf(Symptom symptom);

struct Finding {
    Symptom symptom;
    std::string message;
};

/// One property of one case on one backend.
struct Result {
    std::string backend;
    std::string property;
    std::string caseText;
    Status status = Status::pass;
    /// One for each symptom, the one that decided the status first. A known defect thus cannot hide a new one.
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

    /// Records a symptom, unless it is already there, and sets the status by the gravest.
    void add(Symptom symptom, std::string text);
    void notChecked(Status reason, std::string why);
    bool has(Symptom symptom) const;
    std::string message() const;
};

/// What identifies a result within a run, and matches it in another: backend, case, property and `exampleOf`.
std::uint64_t keyOf(const Result& result);

} // namespace fftcheck
