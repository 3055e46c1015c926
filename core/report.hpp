#pragma once

#include "core/facts.hpp"
#include "core/result_list.hpp"

namespace fftcheck {

enum class ExitStatus { conforms, doesNotConform, badInput, couldNotCheck };

struct BackendRecord {
    std::string name;

    /// The run cannot pass without it.
    bool required = false;
    Facts facts;
    /// Why it could not run; empty if it did.
    std::string unavailable;
    /// Results that a complete run would have.
    std::size_t planned = 0;
};

/// How one fixture came out on one backend.
struct FixtureRecord {
    std::string id;
    std::string backend;
    std::string verdict;
    std::string title;
    std::string fix;
};

struct Verdict {
    ExitStatus status = ExitStatus::couldNotCheck;
    /// One line that names the backends checked, and those not.
    std::string line;
    /// What kept the run from being a full check.
    Strings gaps;
};

/// Everything that a run found.
struct Report {
    Facts environment;
    std::vector<BackendRecord> backends;
    ResultList results;
    std::vector<FixtureRecord> fixtures;
    /// Statuses that the user chose to count as failures.
    std::vector<Status> failOn;
    /// What was asked for, apart from the shard. Shards of one run have the same.
    std::string selection;
    /// The options that a command needs to repeat a result, each with a space before it.
    std::string repeatOptions;
    bool complete = true;
    double seconds = 0;
    Verdict verdict;

    bool countsAsFailure(const Result& result) const {
        return isFailure(result.status) || std::count(failOn.begin(), failOn.end(), result.status) > 0;
    }
};

} // namespace fftcheck
