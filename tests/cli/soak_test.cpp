#include "tests/cli/program.hpp"

namespace fftcheck {
namespace {

class Soak : public Program {
protected:
    nlohmann::json card(const std::string& folder = "fftcheck-report-soak") const {
        return nlohmann::json::parse(readTextFile(scratch.path() / folder / "soak.json"))["cards"][0];
    }
    /// The case is so small that the slowest machine makes the executions which the plugin's faults wait for.
    int soakPlugin(const std::string& fault, const std::string& more = "") {
        return runPlugin(fault, "soak 'c2c f32 4' --time 2s " + more);
    }
};

TEST_F(Soak, SoundLibrariesConformOnEveryLayout) {
    ASSERT_EQ(run("soak --backend fftw --time 1s 'c2r f32 12x10' 'r2c f64 31 inplace batch=3' "
                  "'c2c f32 9 ioffset=1 ooffset=3 ostride=2' 'c2c f32 16 input=impulse'"),
              0)
        << out << err;
    EXPECT_CONTAINS(out, "No GPU was soaked");
    const auto cases = card()["cases"];
    for (const auto& c : cases) {
        EXPECT_GE(c["executions"], 2) << c;
    }
    EXPECT_EQ(cases[3]["bytes"], cases[3]["executions"].get<double>() * 2 * 16 * 8);
}

TEST_F(Soak, HasCasesOfItsOwn) {
    ASSERT_EQ(run("soak --backend fftw --time 0.3 --device all --json"), 0) << out << err;
    EXPECT_EQ(nlohmann::json::parse(out)["cards"].size(), 1U);
    EXPECT_EQ(card()["cases"].size(), 3U);
}

TEST_F(Soak, FindsOneLowBitInTenThousandExecutions) {
    ASSERT_EQ(runPlugin("rare-flip", "soak 'c2c f32 4' --time 5s"), 1) << out << err;
    const auto soaked = card();
    const auto& error = soaked["errors"][0];
    EXPECT_EQ(error["intermittent"], true);
    EXPECT_EQ(error["difference"]["buffer"], "output");
    EXPECT_EQ(error["difference"]["element"], 1);
    EXPECT_EQ(error["difference"]["byte"], 12);
    EXPECT_EQ(error["difference"]["flipped"], "0x00000001");
    EXPECT_EQ(error["difference"]["bits"], 1);
    // Six executions verify the outputs before the count begins.
    EXPECT_EQ(error["execution"], 10000 - 6);
    EXPECT_EQ(soaked["error_count"], (soaked["executions"].get<Index>() + 6) / 10000);
    EXPECT_CONTAINS(out, "intermittent, once in 1");
}

TEST_F(Soak, SeesAnExecutionThatWritesNothing) {
    ASSERT_EQ(soakPlugin("skips-one"), 1) << out << err;
    EXPECT_EQ(card()["error_count"], 1);
    EXPECT_EQ(card()["errors"][0]["difference"]["flipped"], "0x80000000");
}

TEST_F(Soak, TellsAChangedInputFromAWrongOutputAndMendsIt) {
    ASSERT_EQ(soakPlugin("input-flip"), 1) << out << err;
    EXPECT_EQ(card()["error_count"], 1);
    EXPECT_CONTAINS(out, "input element 2 (byte 16)");
}

TEST_F(Soak, CallsAnErrorThatStaysPersistentAndKeepsOnlyTheFirst) {
    ASSERT_EQ(soakPlugin("worn-out"), 1) << out << err;
    EXPECT_EQ(card()["cases"][0]["intermittent_errors"], 0);
    EXPECT_LE(card()["errors"].size(), 1000U);
    EXPECT_CONTAINS(out, "execution 94: persistent wrong-values");
}

TEST_F(Soak, GoesOnAfterACrashOrAHang) {
    for (const auto& [fault, symptom] : {std::pair{"late-crash-once", "crash"}, {"late-hang-once", "timeout"}}) {
        ASSERT_EQ(shell("rm -f spent"), 0);
        ASSERT_EQ(soakPlugin(fault, "--timeout 3"), 1) << out << err;
        EXPECT_EQ(card()["error_count"], 1);
        EXPECT_EQ(card()["errors"][0]["symptom"], symptom);
        EXPECT_EQ(card()["errors"][0]["intermittent"], true);
        EXPECT_GE(card()["executions"], 2);
    }
}

TEST_F(Soak, EndsAlthoughEveryWorkerCrashes) {
    ASSERT_EQ(soakPlugin("late-crash"), 1) << out << err;
    EXPECT_EQ(card()["unfinished"], "");
}

TEST_F(Soak, SeesAStrayWrite) {
    ASSERT_EQ(soakPlugin("late-stray-write"), 1) << out << err;
    EXPECT_EQ(card()["errors"][0]["symptom"], "stray-write");
}

TEST_F(Soak, DoesNotTakeAWrongOutputForTheRightOne) {
    ASSERT_EQ(soakPlugin("slightly-wrong"), 1) << out << err;
    EXPECT_EQ(card()["executions"], 0);
    EXPECT_CONTAINS(out, "not soaked: it fails in a fresh worker too");
}

TEST_F(Soak, FailsALibraryThatDoesNotRepeatItsBits) {
    ASSERT_EQ(soakPlugin("restless"), 1) << out << err;
    EXPECT_CONTAINS(out, "no two of 6 executions gave the same bits");
}

TEST_F(Soak, CannotCheckWithoutANamedCase) {
    EXPECT_EQ(run("soak --backend fftw --time 0.1 'c2c f32 8' 'c2c f16 8'"), 3) << out << err;
    EXPECT_CONTAINS(out, "'c2c f16 8' was not soaked");
    EXPECT_EQ(run("soak --backend fftw --memory 1G 'c2c f32 16384x16384'"), 3) << out << err;
    EXPECT_EQ(run("soak --time never"), 2);
    EXPECT_EQ(run("soak --device some"), 2);
}

TEST_F(Soak, WritesAWholeReportWhenInterrupted) {
    EXPECT_EQ(shell("\"$fftcheck\" soak --backend fftw 'c2c f32 8' --time 1h & "
                    "until [ -f fftcheck-report-soak/soak.json ]; do sleep 0.1; done; kill -TERM $!; wait $!"),
              3);
    EXPECT_EQ(card()["unfinished"], "the soak was interrupted");
    EXPECT_CONTAINS(out, "COULD NOT CHECK");
}

TEST_F(Soak, MergesIntoOneTable) {
    ASSERT_EQ(run("soak --backend fftw 'c2c f32 8' --time 0.1 --out good"), 0);
    ASSERT_EQ(soakPlugin("skips-one", "--out bad"), 1);
    ASSERT_EQ(run("merge good bad --out all"), 1) << out << err;
    const auto cards = nlohmann::json::parse(readTextFile(scratch.path() / "all/soak.json"))["cards"];
    EXPECT_EQ(cards, nlohmann::json::array({card("good"), card("bad")}));
    EXPECT_CONTAINS(out, "sound");
    EXPECT_CONTAINS(out, "ERRORS");

    EXPECT_EQ(run("merge good good --out twice"), 2);
    EXPECT_EQ(run("merge good missing --out some"), 2);
    EXPECT_CONTAINS(err, "'missing' has no soak.json");
    for (const char* text : {"{", "[]", R"({"soak_schema": 1, "cards": []})", R"({"soak_schema": 2})"}) {
        scratch.write("odd/soak.json", text);
        EXPECT_EQ(run("merge good odd --out some"), 2) << text;
        EXPECT_CONTAINS(err, "odd/soak.json");
    }
}

} // namespace
} // namespace fftcheck
