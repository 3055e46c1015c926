#pragma once

#include "core/results/facts.hpp"
#include "core/results/result_list.hpp"

namespace fftcheck {
inline namespace core {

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
    Strings omissions;
};

/// One known defect on one backend, with the user's cases that it spoils.
struct Affected {
    FixtureRecord fixture;
    Strings cases;
    /// The first result that showed it.
    Result example;
    /// The user accepted it with --allow.
    bool allowed = false;
};

/// Everything that a run found.
struct Report {
    Facts environment;
    std::vector<BackendRecord> backends;
    ResultList results;
    std::vector<FixtureRecord> fixtures;
    /// Statuses that the user chose to count as failures.
    std::vector<Status> failOn;
    /// The fixtures whose defects the user accepts.
    Strings allowed;
    /// Things to know about the run itself that do not change its verdict, such as a damaged line in its journal.
    Strings notices;
    /// What was asked for, apart from the shard. Shards of one run have the same.
    std::string selection;
    /// The options that a command needs to repeat a result, each with a space before it.
    std::string repeatOptions;
    bool complete = true;
    double seconds = 0;
    Verdict verdict;

    bool allows(const std::string& fixture) const { return contains(allowed, fixture); }
    /// Whether the result is a failure, or has a status that the user chose to count as one.
    bool countsAsFailure(const Result& result) const;
    /// Whether a known defect that the user has not accepted spoils a case that they named.
    bool spoilsUsersCase(const Result& result) const;
    /// The record of the fixture on that backend. One that the report lacks has only its id.
    FixtureRecord fixtureOn(const std::string& id, const std::string& backend) const;
};

/// Those that the user has not accepted come first.
std::vector<Affected> affectedCases(const Report& report);

} // namespace core
} // namespace fftcheck
