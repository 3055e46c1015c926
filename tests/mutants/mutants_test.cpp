#include "runner/pool.hpp"
#include "runner/schedule.hpp"
#include "tests/mutants/mutants.hpp"

#include <gtest/gtest.h>

namespace fftcheck {
namespace {

/// Runs the standard tier's cases for cuFFT, less the large ones, up to the first failure.
std::optional<Result> firstKill() {
    RunOptions options;
    options.tier = Tier::standard;
    const BackendInfo backend = describeBackend(FFTCHECK_MUTANT_MODULE);
    auto jobs = Schedule(options, backend).nextRound();
    jobs.erase(
        std::remove_if(jobs.begin(), jobs.end(), [](const Job& job) { return job.subject.elements() > 1 << 17; }),
        jobs.end());

    options.workers.jobs = 1; // so that the first kill is the same every time
    std::optional<Result> kill;
    std::size_t passes = 0;
    Pool(backend, options.workers).run(jobs, [&](std::size_t /*job*/, const Result& result) {
        passes += result.status == Status::pass ? 1 : 0;
        kill = !kill && isFailure(result.status) ? result : kill;
        return !kill;
    });
    EXPECT_TRUE(kill || passes >= jobs.size());
    return kill;
}

class Mutants : public testing::TestWithParam<std::size_t> {};

TEST_P(Mutants, DiesInTheStandardTier) {
    const Mutant& mutant = mutants()[GetParam()];
    setenv(mutantVariable, mutant.name.c_str(), 1);
    const auto kill = firstKill();
    unsetenv(mutantVariable);

    ASSERT_TRUE(kill) << mutant.name << " lived";
    EXPECT_TRUE(kill->has(mutant.symptom)) << kill->caseText << ": " << kill->message();
    fmt::print("| `{}` | {} | {} | `{}` |\n", mutant.name, kill->property, nameOf(mutant.symptom), kill->caseText);
}

INSTANTIATE_TEST_SUITE_P(All, Mutants, testing::Range<std::size_t>(0, mutants().size()),
                         [](const auto& info) { return join(split(mutants()[info.param].name, "-"), "_"); });

TEST(MutantControl, TheBackendThatTheyDecorateLives) {
    const auto kill = firstKill();
    EXPECT_FALSE(kill) << kill->caseText << ": " << kill->message();
}

} // namespace
} // namespace fftcheck
