#include "core/case/case_file.hpp"
#include "core/case/case_text.hpp"
#include "tests/cli/program.hpp"

#include <gtest/gtest.h>

namespace fftcheck {
namespace {

class Record : public Program {
protected:
    int record(const std::string& workload, const std::string& options = "") {
        return run(fmt::format("record --out my.cases {} -- {} {}", options, shellWord(FFTCHECK_RECORDED), workload));
    }
    Strings recorded() const {
        Strings cases;
        CaseFile(scratch.path() / "my.cases").forEachCase([&](const Case& c) { cases.push_back(caseText(c)); });
        return cases;
    }
};

TEST_F(Record, WritesEachExecutedTransformOnce) {
    ASSERT_EQ(record("sound"), 0) << err;
    EXPECT_EQ(recorded(), (Strings{"c2c f32 64 batch=3", "c2c f32 64 inverse batch=3", "c2c f32 64 inplace batch=3",
                                   "c2r f64 480x640", "r2c f32 6x10 batch=4 inembed=6x16 ioffset=2 ostride=2 odist=80",
                                   "r2c f32 6x10 batch=4", "r2c f16 128 batch=2 istride=1"}));
    EXPECT_EQ(err, "fftcheck record: 7 transforms written. Check with: fftcheck case --file my.cases\n");
    EXPECT_EQ(shell("grep -v f16 my.cases > most; \"$fftcheck\" case --file most --backend fftw --only accuracy"), 0);
    EXPECT_EQ(report()["summary"]["pass"], 6);

    ASSERT_EQ(record("sound", "--calls"), 0);
    EXPECT_EQ(recorded().front(), "c2c f32 64 batch=3 plan=simple");
    EXPECT_EQ(recorded().back(), "r2c f16 128 batch=2 istride=1 plan=xt work=caller stream");
}

TEST_F(Record, FlagsWhatTheCallsShow) {
    ASSERT_EQ(record("mistaken"), 0) << err;
    EXPECT_EQ(recorded(), (Strings{"c2c f32 8 batch=2", "c2c f32 8 ostride=4 odist=1", "c2c f32 32", "c2c f32 7716"}));
    for (const char* flag : {"c2c f32 8 batch=2: strides with NULL embeds: cuFFT ignores istride=2", "outputs overlap",
                             "bad istride '-1'", "r2c f32 16 ioffset=1: misaligned pointer: the input is 4 bytes",
                             "failed call: cufftExecR2C gave 4 (CUFFT_INVALID_VALUE)",
                             "failed call: cufftPlan1d gave 8", "failed call: cufftEstimate1d gave 4",
                             "c2c f32 32: plan remade for every execution", "c2c f32 7716: Bluestein size"}) {
        EXPECT_CONTAINS(err, flag);
        EXPECT_CONTAINS(readTextFile(scratch.path() / "my.cases"), flag);
    }
    EXPECT_EQ(split(err, "\n").size(), 11U) << err;
}

TEST_F(Record, CoversThreadsChildrenAndLookupsByName) {
    ASSERT_EQ(run(fmt::format("record --out my.cases -- sh -c 'cd /; \"$0\" concurrent & \"$0\" by-name && wait' {}",
                              shellWord(FFTCHECK_RECORDED))),
              0)
        << err;
    const Strings cases = recorded();
    EXPECT_EQ(cases.size(), 122U);
    for (const char* text : {"c2c f32 1", "c2c f32 120", "c2c f32 121", "c2c f32 12 inverse inplace"}) {
        EXPECT_EQ(std::count(cases.begin(), cases.end(), text), 1) << text;
    }
}

TEST_F(Record, LeavesLayersThatForwardToCufftWorking) {
    scratch.write("layer.c", R"(#include <dlfcn.h>
        int cufftExecC2C(int p, void* a, void* b, int d) { return ((int (*)())dlsym(WHERE, "cufftExecC2C"))(p, a, b, d); }
        int cufftPlan1d(int* p, int n, int t, int b) { return ((int (*)())dlsym(WHERE, "cufftPlan1d"))(p, n, t, b); })");
    scratch.write("main.c", R"(int cufftPlan1d(), cufftExecC2C(); _Alignas(16) char x[1];
        int main() { int p; return cufftPlan1d(&p, 5, 0x29, 1) + cufftExecC2C(p, x, x, -1); })");
    const std::string cufft = FFTCHECK_FAKE_CUFFT;
    for (const char* level : {"-O0", "-O2"}) { // At -O2, the layer forwards by tail calls.
        ASSERT_EQ(
            shell(fmt::format("cc='gcc -D_GNU_SOURCE -std=gnu11 {0}'; $cc -shared -fPIC -DWHERE=RTLD_NEXT layer.c -ldl "
                              "-o tracer.so && "
                              "$cc -shared -fPIC -DWHERE='dlopen(\"{1}\", RTLD_NOW)' layer.c -ldl -o stub.so && "
                              "$cc main.c ./stub.so -o lazy && $cc main.c {1} -Wl,-rpath,$(dirname {1}) -o direct",
                              level, cufft)),
            0)
            << err;
        for (const char* command : {"./lazy", "./direct", "sh -c 'LD_PRELOAD=./tracer.so:$LD_PRELOAD ./direct'"}) {
            std::filesystem::remove(scratch.path() / "my.cases");
            ASSERT_EQ(run(fmt::format("record --out my.cases -- {}", command)), 0) << command << level << err;
            EXPECT_EQ(recorded(), Strings{"c2c f32 5 inplace"});
        }
    }
}

TEST_F(Record, LosesNothingToItsSurroundings) {
    const std::string program = shellWord(FFTCHECK_RECORDED) + " mistaken";
    EXPECT_EQ(run("record --out my.cases -- " + program + " 2>/dev/full"), 0);
    EXPECT_EQ(recorded().size(), 4U);
    EXPECT_EQ(shell("echo before; \"$fftcheck\" record --out /dev/stdout -- " + program), 0);
    EXPECT_TRUE(startsWith(out, "before\n# Recorded")) << out;
    scratch.write("plain", "trap 'kill $!; exit 5' USR1; sleep 60 & kill -USR1 $PPID; wait");
    EXPECT_EQ(shell("chmod +x plain; \"$fftcheck\" record --out other -- ./plain"), 5) << err;
}

TEST_F(Record, PassesArgumentsStreamsAndStatusThrough) {
    EXPECT_EQ(shell("echo in | \"$fftcheck\" record --out my.cases -- sh -c 'cat; echo \"$@\"; echo e >&2; exit 7' "
                    "sh '[a,b]' --help -- ''"),
              7);
    EXPECT_EQ(out, "in\n[a,b] --help -- \n");
    EXPECT_TRUE(startsWith(err, "e\nfftcheck record: nothing was recorded")) << err;
    EXPECT_CONTAINS(err, "linked statically");
}

TEST_F(Record, KeepsWhatItHasWhenStoppedAndNeverReplacesAFileWithNothing) {
    EXPECT_EQ(run(fmt::format("record --out my.cases -- sh -c '\"$0\" sound; kill -TERM $PPID; exec sleep 60' {}",
                              shellWord(FFTCHECK_RECORDED))),
              128 + SIGTERM);
    EXPECT_EQ(recorded().size(), 7U);
    EXPECT_EQ(run("record --out my.cases -- true"), 0);
    EXPECT_CONTAINS(err, "left as it was");
    EXPECT_EQ(recorded().size(), 7U);
}

TEST_F(Record, RefusesBadInputBeforeTheProgramRuns) {
    for (const auto& [arguments, complaint] : {std::pair{"--out . -- touch ran", "not a folder"},
                                               {"--out /proc/x -- touch ran", "writable"},
                                               {"-- touch ran", "--out"},
                                               {"--out x --", "no program"},
                                               {"--out x -- ./absent", "cannot run './absent'"}}) {
        EXPECT_EQ(run(fmt::format("record {}", arguments)), 2) << arguments;
        EXPECT_CONTAINS(err, complaint);
    }
    EXPECT_FALSE(std::filesystem::exists(scratch.path() / "ran"));
}

} // namespace
} // namespace fftcheck
