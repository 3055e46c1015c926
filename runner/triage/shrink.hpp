#pragma once

#include "runner/pool/pool.hpp"
#include "runner/triage/failure.hpp"

namespace fftcheck::runner {

/// A shrinker finds the smallest case that fails as a given one does. It remembers every case that it has tried, so
/// many failures with one cause cost little more than one.
class Shrinker {
public:
    Shrinker(Pool& pool, const std::vector<fixtures::Fixture>& fixtures) : _pool(pool), _fixtures(fixtures) {}

    /// Sets `shrunk` on failures, the smallest first, until the run's allowance of tries or time is spent.
    void shrinkFailures(const std::vector<Result*>& failures);
    /// Returns the smallest case that fails so. Each try at a sequence gets a fresh worker.
    Case shrink(Case c, const std::string& property, const Failure& failure);

private:
    std::optional<Case> firstFailing(const std::vector<Case>& candidates, const std::string& property,
                                     const Failure& failure);
    bool isAllowanceSpent() const;

    Pool& _pool;
    const std::vector<fixtures::Fixture>& _fixtures;
    /// The outcome of each try is kept here, by property and case.
    std::map<std::pair<std::string, std::string>, Failure> _tried;
    Stopwatch _clock;
};

} // namespace fftcheck::runner
