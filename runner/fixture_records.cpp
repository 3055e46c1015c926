#include "runner/fixture_records.hpp"

#include "fixtures/matching.hpp"

namespace fftcheck {

std::vector<FixtureRecord> fixtureRecords(const RunOptions& options, const BackendRecord& backend,
                                          const ResultList& results) {
    // A defect may show in other cases than its examples.
    std::map<std::string, Outcomes> evidence;
    for (const Result& result : results) {
        for (const std::string* id : {&result.exampleOf, &result.fixture}) {
            if (result.backend == backend.name && !id->empty()) {
                evidence[*id].emplace(result.status, result.fixture);
            }
        }
    }
    std::vector<FixtureRecord> records;
    const Strings& chosen = options.fixturesToRun;
    for (const Fixture& fixture : options.fixtures) {
        const bool asked = std::count(chosen.begin(), chosen.end(), fixture.id) > 0 && fixture.runsOn(backend.name);
        if (asked || evidence.count(fixture.id) > 0) {
            const bool heldBack = fixture.needsExclusive && !options.workers.exclusive && backend.unavailable.empty();
            records.push_back({fixture.id, backend.name,
                               heldBack ? "not requested" : fixtureVerdict(fixture, evidence[fixture.id]),
                               fixture.title, fixture.fix});
        }
    }
    return records;
}

} // namespace fftcheck
