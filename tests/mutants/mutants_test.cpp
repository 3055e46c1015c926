// Shows that the standard tier catches every mutant, and that no fixture hides one.

#include "core/case/sequence.hpp"
#include "core/os/paths.hpp"
#include "fixtures/fixture_file.hpp"
#include "fixtures/matching.hpp"
#include "properties/registry.hpp"
#include "runner/pool/pool.hpp"
#include "runner/schedule/schedule.hpp"
#include "tests/mutants/mutants.hpp"

#include <gtest/gtest.h>

namespace fftcheck {
namespace {

/// Includes the shortest transforms whose batch is past 16 bits.
constexpr Index mostElementsForMutants = (1 << 17) + 2;

const std::vector<fixtures::Fixture>& shippedFixtures() {
    static const auto all = [] {
        std::vector<fixtures::Fixture> fixtures;
        fixtures::loadFixtures(builtInFixturesFolder(), fixtures);
        return fixtures;
    }();
    return all;
}

std::vector<runner::Job> standardJobs() {
    runner::RunOptions options;
    options.tier = runner::Tier::standard;
    auto jobs = runner::Schedule(options, runner::describeBackend(FFTCHECK_MUTANT_MODULE)).nextRound();
    const auto isLarge = [](const runner::Job& job) { return job.subject.elements() > mostElementsForMutants; };
    jobs.erase(std::remove_if(jobs.begin(), jobs.end(), isLarge), jobs.end());
    return jobs;
}

/// Matches a result with the fixtures as if it came from this version of that backend's library.
Result matchedAs(Result result, const std::string& backend, const std::string& version,
                 const std::vector<fixtures::Fixture>& fixtures = shippedFixtures()) {
    result.backend = backend;
    fixtures::matchKnownDefects(result, fixtures, {{"version", version}});
    return result;
}

/// Returns the jobs in which the mutant can show, which spares its test the others.
std::vector<runner::Job> jobsWithin(const Mutant& mutant) {
    std::vector<runner::Job> jobs = standardJobs();
    const auto isOutside = [&](const runner::Job& job) {
        const std::vector<Case> cases = plannedCases(job.subject);
        return mutant.name != shiftMutant && std::none_of(cases.begin(), cases.end(), mutant.affects);
    };
    jobs.erase(std::remove_if(jobs.begin(), jobs.end(), isOutside), jobs.end());
    return jobs;
}

/// Runs the jobs up to the first failure that no fixture explains.
std::optional<Result> firstKill(const std::vector<runner::Job>& jobs) {
    runner::RunOptions options;
    const runner::ChosenBackend backend = runner::describeBackend(FFTCHECK_MUTANT_MODULE);

    options.workers.jobs = 1; // With one worker, the first kill is the same every time.
    std::optional<Result> kill;
    std::size_t passes = 0;
    runner::Pool(backend, options.workers).run(jobs, [&](std::size_t /*job*/, const Result& result) {
        passes += result.status == Status::pass ? 1 : 0;
        kill = !kill && isFailure(result.status) && isFailure(matchedAs(result, "cufft", "12.0.0.61").status) ? result
                                                                                                              : kill;
        return !kill;
    });
    EXPECT_TRUE(kill || passes >= jobs.size());
    return kill;
}

class Mutants : public testing::TestWithParam<std::size_t> {};

TEST_P(Mutants, DiesInTheStandardTier) {
    const Mutant& mutant = mutants()[GetParam()];
    setenv(mutantVariable, mutant.name.c_str(), 1);
    const auto kill = firstKill(jobsWithin(mutant));
    unsetenv(mutantVariable);

    ASSERT_TRUE(kill) << mutant.name << " lived";
    EXPECT_TRUE(kill->has(mutant.symptom)) << kill->caseText << ": " << kill->message();
    fmt::print("| `{}` | {} | {} | `{}` |\n", mutant.name, kill->property, nameOf(mutant.symptom), kill->caseText);
}

INSTANTIATE_TEST_SUITE_P(All, Mutants, testing::Range<std::size_t>(0, mutants().size()),
                         [](const auto& info) { return join(split(mutants()[info.param].name, "-"), "_"); });

/// Returns jobs for each fixture whose defect is in a transform: its examples, then the tier's cases within its
/// predicate.
std::map<const fixtures::Fixture*, std::vector<runner::Job>> jobsWithinPredicates() {
    std::map<const fixtures::Fixture*, std::vector<runner::Job>> within;
    for (const fixtures::Fixture& fixture : shippedFixtures()) {
        for (const Case& example : fixture.examples) {
            if (fixture.check->isProperty() && !fixture.check->makesOtherCalls && example.hasRightAnswer() &&
                example.elements() <= mostElementsForMutants) {
                within[&fixture].push_back({example, {fixture.check->name}});
            }
        }
    }
    for (const runner::Job& job : standardJobs()) {
        for (auto& [fixture, jobs] : within) {
            if (contains(job.checks, fixture->check->name) && fixture->when.holds(job.subject)) {
                jobs.push_back(job);
            }
        }
    }
    return within;
}

/// Returns the fixtures within whose predicates the mutant fails, and is excused every time.
Strings fixturesThatHide(const Mutant& mutant,
                         const std::map<const fixtures::Fixture*, std::vector<runner::Job>>& within, int& tried) {
    constexpr std::size_t mostTried = 12;
    setenv(mutantVariable, mutant.name.c_str(), 1);
    runner::Pool pool(runner::describeBackend(FFTCHECK_MUTANT_MODULE), {});
    Strings hiding;
    for (const auto& entry : within) {
        const fixtures::Fixture& fixture = *entry.first;
        bool failed = false;
        bool died = false;
        std::size_t count = 0;
        for (auto job = entry.second.begin(); job != entry.second.end() && !died && count < mostTried; ++job) {
            if (mutant.affects(job->subject)) {
                count += job->subject.elements() > 1 << 14 ? 4 : 1; // Diagnosing a large failure is slow.
                pool.run({*job}, [&](std::size_t /*job*/, const Result& result) {
                    failed = failed || isFailure(result.status);
                    died =
                        died || isFailure(matchedAs(result, fixture.backends.at(0), fixture.since, {fixture}).status);
                    return true;
                });
            }
        }
        tried += failed ? 1 : 0;
        if (failed && !died) {
            hiding.push_back(mutant.name + " in " + fixture.id);
        }
    }
    unsetenv(mutantVariable);
    return hiding;
}

TEST(MutantsUnderFixtures, DieWithinEachPredicate) {
    const Strings sameAsTheDefect{
        // These give garbage where the real defect gives garbage too.
        "bf16-read-as-f16 in cufft-16-bit-short-rows", "bf16-read-as-f16 in cufft-f16-in-place-r2c",
        "always-nan in cufft-16-bit-length-one", "always-nan in cufft-16-bit-short-rows",
        "always-nan in cufft-f16-in-place-r2c", "always-nan in cufft-lto-real-side-callback",
        "always-nan in cufft-16-bit-length-one-distance", "always-nan in cufft-several-gpus-r2c-batch",
        "always-nan in cufft-device-copy-of-grid", "in-place-inverse-is-forward in cufft-device-copy-of-grid",
        "always-unwritten in cufft-device-copy-of-grid", "in-place-rows-unpadded in cufft-several-gpus-r2c-batch",
        "pointer-aligned-down in cufft-16-bit-length-one-distance",
        "always-unwritten in cufft-f16-in-place-r2c",  // In place, an unwritten output still holds the input.
        "always-times-1000 in cufft-f16-in-place-r2c", // The product overflows f16.
        // These do just what the real defect does.
        "members-paired in cufft-16-bit-length-one", "members-paired in cufft-odd-real-cross-talk",
        "write-past-the-end in cufft-c2r-output-padding", "row-padding-cleared in cufft-c2r-output-padding",
        "strided-output-as-scratch in cufft-strided-r2c-gaps", "crash-at-length-one in cufft-16-bit-length-one-plan",
        "always-unwritten in cufft-lto-real-side-callback", "always-unwritten in cufft-bluestein-second-execution",
        "graph-replay-stale in cufft-bluestein-second-execution", "always-slightly-off in cufft-coarse-f64-bluestein"};
    const auto within = jobsWithinPredicates();
    Strings hidden;
    int tried = 0;
    for (const auto* list : {&mutants(), &faultsOfAnyCase()}) {
        for (const Mutant& mutant : *list) {
            const Strings hiding = fixturesThatHide(mutant, within, tried);
            hidden.insert(hidden.end(), hiding.begin(), hiding.end());
        }
    }
    for (const auto& pair : hidden) {
        EXPECT_TRUE(contains(sameAsTheDefect, pair)) << pair << " is hidden";
    }
    EXPECT_EQ(hidden.size(), sameAsTheDefect.size()) << join(hidden, "\n");
    EXPECT_GT(tried, 200);
    fmt::print("{} pairs of a mutant and a fixture were tried\n", tried);
}

TEST(MutantControl, TheBackendThatTheyDecorateLives) {
    const auto kill = firstKill(standardJobs());
    EXPECT_FALSE(kill) << kill->caseText << ": " << kill->message();
}

} // namespace
} // namespace fftcheck
