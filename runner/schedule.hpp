#pragma once

#include "runner/backends.hpp"
#include "runner/job.hpp"

#include <unordered_set>

namespace fftcheck {

/// Turns what the user asked for into one backend's jobs: only checks that apply, were chosen and fall in this
/// shard, and none twice.
class Schedule {
public:
    Schedule(const RunOptions& options, const BackendInfo& backend) : _options(options), _backend(backend) {}

    /// The user's cases, the tier's and the fixtures' examples, the longest first.
    std::vector<Job> firstRound();
    /// Cases that no earlier round had.
    std::vector<Job> anotherRound();

private:
    bool wanted(const std::string& check) const;
    void add(Job job, std::vector<Job>& jobs);
    void addExamples(const Fixture& fixture, std::vector<Job>& jobs);

    const RunOptions& _options;
    const BackendInfo& _backend;
    std::unordered_set<std::uint64_t> _scheduled;
    std::uint64_t _round = 0;
};

} // namespace fftcheck
