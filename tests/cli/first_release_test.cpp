// What the first release wrote, and what was written for it, must work in every later one.

#include "tests/cli/program.hpp"

#include <gtest/gtest.h>

namespace fftcheck {
namespace {

class FirstRelease : public Program {
protected:
    void SetUp() override {
        std::filesystem::copy(FFTCHECK_TEST_DATA "/release-1", scratch.path(),
                              std::filesystem::copy_options::recursive);
        std::filesystem::copy(FFTCHECK_MUTANT_MODULE, scratch.path() / "mutant.so");
    }
    /// Today's run has more properties, but it must have each of the stored results, with its status.
    static void expectAllOf(const nlohmann::json& stored, const nlohmann::json& today) {
        ASSERT_EQ(stored["results"].size(), 59U);
        for (const auto& was : stored["results"]) {
            const auto isIt = [&](const nlohmann::json& is) {
                return is["case"] == was["case"] && is["property"] == was["property"] && is["status"] == was["status"];
            };
            EXPECT_TRUE(std::any_of(today["results"].begin(), today["results"].end(), isIt)) << was;
        }
    }
    static constexpr const char* command =
        "\"$fftcheck\" case --file my.cases --fixtures fixtures --backend ./mutant.so";
};

TEST_F(FirstRelease, ItsCaseFileAndFixtureGiveTheSameStatuses) {
    EXPECT_EQ(shell(fmt::format("{}=wrong-bin {}", mutantVariable, command)), 1);
    expectAllOf(report("run"), report());
    EXPECT_EQ(run("compare run fftcheck-report"), 0) << out;
    EXPECT_CONTAINS(out, "0 with other bits");
}

TEST_F(FirstRelease, ItsJournalResumesWhole) {
    const auto stored = report("run");
    // The library has no fault now, so only the journal can give these results.
    EXPECT_EQ(shell(std::string(command) + " --out run --resume"), 1) << err;
    expectAllOf(stored, report("run"));
    EXPECT_GT(stored["summary"]["known"], 0);
    EXPECT_FALSE(report("run").contains("notices"));
}

TEST_F(FirstRelease, ItsReportMergesWhole) {
    EXPECT_EQ(run("merge run --out whole"), 1) << err;
    EXPECT_EQ(report("whole")["summary"], report("run")["summary"]);
}

} // namespace
} // namespace fftcheck
