// Tests `fftcheck record` end to end, and with it the interposer and the process handling that `watch` shares.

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
    void compile(const std::string& commands) {
        ASSERT_EQ(shell(fmt::format("cc='gcc -D_GNU_SOURCE -std=gnu11 -O2'; so=\"$cc -shared -fPIC\"; cufft={}; {}",
                                    shellWord(FFTCHECK_FAKE_CUFFT), commands)),
                  0)
            << err;
    }
    /// Records the command, which must succeed and print what it does alone.
    void expectUnchanged(const std::string& command, const std::string& environment = "") {
        ASSERT_EQ(shell(environment + " " + command), 0) << command << err;
        const std::string alone = out;
        EXPECT_EQ(
            shell(fmt::format("rm -f my.cases; {} \"$fftcheck\" record --out my.cases -- {}", environment, command)), 0)
            << command << err;
        EXPECT_EQ(out, alone) << command;
    }
    /// Writes a cuFFT that prints its ID, a thin wrapper of it, and a host that calls each wrapper as ctypes would.
    void writeWrapperSources() const {
        scratch.write("cufft.c", R"(#include <stdio.h>
            int cufftGetProperty() { return 1; }
            int cufftPlan1d(int* p) { *p = FIRST_HANDLE; return printf("plan %d\n", ID) < 0; }
            int cufftExecC2C(int p) { return printf("execute %d with %d\n", p, ID) < 0; })");
        scratch.write("wrapper.c", R"(int cufftPlan1d(), cufftExecC2C(); _Alignas(16) char x[1];
            int plan(int* p, int n) { return cufftPlan1d(p, n, 0x29, 1); }
            int execute(int p) { return cufftExecC2C(p, x, x, -1); })");
        scratch.write("host.c", R"(#include <dlfcn.h>
            int main(int count, char** paths) {
                void* wrappers[3]; int plans[3], failed = 0;
                for (int i = 1; i < count; ++i) wrappers[i] = dlopen(paths[i], FLAGS);
                for (int i = 1; i < count; ++i) failed |= ((int (*)())dlsym(wrappers[i], "plan"))(&plans[i], 4 + i);
                for (int i = 1; i < count; ++i) failed |= ((int (*)())dlsym(wrappers[i], "execute"))(plans[i]);
                return failed;
            })");
    }
};

TEST_F(Record, WritesEachExecutedTransformOnce) {
    ASSERT_EQ(record("correct"), 0) << err;
    EXPECT_EQ(recorded(), (Strings{"c2c f32 64 batch=3", "c2c f32 64 inverse batch=3", "c2c f32 64 inplace batch=3",
                                   "c2r f64 480x640", "r2c f32 6x10 batch=4 inembed=6x16 ioffset=2 ostride=2 odist=80",
                                   "r2c f32 6x10 batch=4", "r2c f16 128 batch=2 istride=1"}));
    EXPECT_EQ(err, "fftcheck record: 7 transforms written. Check with: fftcheck case --file my.cases\n");
    EXPECT_EQ(shell("grep -v f16 my.cases > most; \"$fftcheck\" case --file most --backend fftw --only accuracy"), 0);
    EXPECT_EQ(report()["summary"]["pass"], 6);

    ASSERT_EQ(record("correct", "--calls"), 0);
    EXPECT_EQ(recorded().front(), "c2c f32 64 batch=3 plan=simple");
    EXPECT_EQ(recorded().back(), "r2c f16 128 batch=2 istride=1 plan=xt work=caller stream");
}

TEST_F(Record, WritesAPlanOnSeveralGpusWithItsDataOrder) {
    ASSERT_EQ(record("two-gpus"), 0) << err;
    EXPECT_EQ(recorded(), (Strings{"c2c f32 64x32 inplace gpus=2", "c2c f32 64x32 inverse inplace gpus=2 shuffled"}));
    EXPECT_EQ(err, "fftcheck record: 2 transforms written. Check with: fftcheck case --file my.cases\n");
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

TEST_F(Record, SendsEachCallToTheLibraryThatMadeItsHandle) {
    writeWrapperSources();
    // The libraries are named as auditwheel would, and give out the same handle.
    compile("for i in 1 2; do $so -DID=$i -DFIRST_HANDLE=1 cufft.c -o libcufft-$i.so.11 && "
            "$so wrapper.c ./libcufft-$i.so.11 -o wrapper$i.so; done && $so -Wl,-z,now wrapper.c ./libcufft-2.so.11 -o "
            "relro.so && "
            "$cc -DFLAGS=RTLD_NOW host.c -ldl -o now && $cc -DFLAGS=RTLD_LAZY host.c -ldl -o lazy && "
            "$cc '-DFLAGS=RTLD_NOW|RTLD_DEEPBIND' host.c -ldl -o deep && $cc '-DFLAGS=RTLD_LAZY|RTLD_DEEPBIND' host.c "
            "-ldl -o deep-lazy");
    for (const std::string host : {"./now", "./lazy", "./deep", "./deep-lazy"}) {
        expectUnchanged(host + " ./relro.so");
        EXPECT_EQ(recorded(), Strings{"c2c f32 5 inplace"}) << host;
        expectUnchanged(host + " ./wrapper1.so ./wrapper2.so");
        EXPECT_EQ(recorded(), (Strings{"c2c f32 5 inplace", "c2c f32 6 inplace"})) << host;
    }
}

TEST_F(Record, GoesByTheHandleWhereTheCallerCannotBeIdentified) {
    writeWrapperSources();
    // This wrapper is never looked into. Its constructor plans, and hands the host a function that makes a tail call.
    scratch.write("plugin.c", R"(#include "wrapper.c"
        extern int (*entry)(int), handle;
        __attribute__((constructor)) void start() { entry = execute; cufftPlan1d(&handle, 7, 0x29, 1); x[0] = 1; })");
    scratch.write("main.c", R"(#include <dlfcn.h>
        int (*entry)(int), handle;
        int main() { dlopen("./libcufft-1.so.11", RTLD_NOW); dlopen("./plugin.so", RTLD_NOW); return entry(handle) != 0; })");
    compile("for i in 1 2; do $so -DID=$i -DFIRST_HANDLE=$i cufft.c -o libcufft-$i.so.11; done && "
            "$so plugin.c ./libcufft-2.so.11 -o plugin.so && $cc -rdynamic main.c -ldl -o main");
    expectUnchanged("./main");
    EXPECT_EQ(recorded(), Strings{"c2c f32 7 inplace"});
}

TEST_F(Record, LeavesAWeakReferenceToAMissingFunctionNull) {
    scratch.write("weak.c", R"(#include <stdio.h>
        __attribute__((weak)) int cufftXtSetJITCallback();
        int probe() { return printf("%d\n", cufftXtSetJITCallback ? cufftXtSetJITCallback(1) : -1) < 0; }
        #ifdef EARLY
        __attribute__((constructor)) void start() { probe(); }
        #endif
        int main() { return probe(); })");
    scratch.write("host.c", R"(#include <dlfcn.h>
        int main(int n, char** path) { void* module = dlopen(path[1], RTLD_NOW); return n > 2 ? 0 : ((int (*)())dlsym(module, "probe"))(); })");
    compile("link=\"-Wl,--no-as-needed $cufft -Wl,-rpath,$(dirname $cufft)\"; $cc -fPIE -pie weak.c $link -o weak && "
            "$so weak.c $link -o weak.so && $so -DEARLY weak.c $link -o early.so && $cc host.c -ldl -o host");
    expectUnchanged("./weak");
    expectUnchanged("./host ./weak.so");
    // A module's constructor runs before its imports can be reset, so its call gets CUFFT_NOT_SUPPORTED.
    EXPECT_EQ(run("record --out my.cases -- ./host ./early.so only-load"), 0) << err;
    EXPECT_EQ(out, "16\n");
}

TEST_F(Record, WorksBesideOtherPreloadedLibraries) {
    scratch.write("hook.c", R"(#include <dlfcn.h>
        #include <stdio.h>
        // AddressSanitizer calls dlsym before its strcmp works.
        static int same(const char* a, const char* b) { return *a == *b && (*a == 0 || same(a + 1, b + 1)); }
        void* dlsym(void* handle, const char* name) {
            void* (*real)(void*, const char*) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
            real = real ? real : dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.17");
            if (same(name, "plan") || same(name, "cufftExecC2C")) printf("hooked %s\n", name);
            return real(handle, name);
        })");
    writeWrapperSources();
    scratch.write("by-name.c", R"(#include <dlfcn.h>
        _Alignas(16) char x[1];
        int main() {
            void* cufft = dlopen("./libcufft.so.11", RTLD_NOW); int p;
            dlsym(cufft, "plan");
            ((int (*)())dlsym(cufft, "cufftPlan1d"))(&p, 5, 0x29, 1);
            return ((int (*)())dlsym(cufft, "cufftExecC2C"))(p, x, x, -1);
        })");
    scratch.write("linked.c", "#include \"wrapper.c\"\nint main() { int p; plan(&p, 5); return execute(p); }");
    compile("$so hook.c -ldl -o hook.so && $so -DID=1 -DFIRST_HANDLE=1 cufft.c -o libcufft.so.11 && "
            "$so -DID=2 -DFIRST_HANDLE=1 cufft.c -o libcufft.so.12 && $cc by-name.c -ldl -o by-name && $cc linked.c "
            "./libcufft.so.11 -o linked");
    const std::string first = "sh -c 'LD_PRELOAD=$0:$LD_PRELOAD exec $1' ";
    for (const auto& [command, environment] :
         {std::pair<std::string, std::string>{"./linked", "LD_PRELOAD=./libcufft.so.12"},
          {first + "./libcufft.so.12 ./linked", ""},
          {"./by-name", "LD_PRELOAD=./hook.so"}}) {
        expectUnchanged(command, environment);
        EXPECT_EQ(recorded(), Strings{"c2c f32 5 inplace"}) << command << environment;
    }
    expectUnchanged(first + "./hook.so ./by-name");
    EXPECT_CONTAINS(err, "'./hook.so' interposes dlsym ahead of fftcheck");
}

TEST_F(Record, DeliversEachSignalOnce) {
    // It takes each SIGTERM as soon as it comes, until none has come for a second.
    scratch.write("count.c", R"(#include <signal.h>
        #include <stdio.h>
        #include <unistd.h>
        int main(int n, char** to) {
            sigset_t term; sigemptyset(&term); sigaddset(&term, SIGTERM); sigprocmask(SIG_BLOCK, &term, 0);
            if (to[1][0] != 'g') kill(getppid(), SIGTERM);
            if (to[1][0] != 'p') kill(0, SIGTERM);
            int count = 0;
            for (struct timespec wait = {60}; sigtimedwait(&term, 0, &wait) > 0; wait.tv_sec = 1) ++count;
            printf("%d\n", count);
        })");
    compile("$cc count.c -o count");
    for (const char* to : {"group", "parent", "both"}) {
        EXPECT_EQ(shell(fmt::format(R"(setsid -w "$fftcheck" record --out my.cases -- ./count {})", to)), 0) << err;
        EXPECT_EQ(out, "1\n") << to;
    }
}

TEST_F(Record, LeavesWhatFollowsTheProgramsNameToTheProgram) {
    scratch.write("model.pt", "weights");
    EXPECT_EQ(run("record true --out model.pt"), 2);
    EXPECT_EQ(run(fmt::format(
                  R"(record --calls --out my.cases sh -c '"$0" correct; echo "$@"' {} --out model.pt --token=SECRET)",
                  shellWord(FFTCHECK_RECORDED))),
              0)
        << err;
    EXPECT_EQ(out, "--out model.pt --token=SECRET\n");
    EXPECT_EQ(readTextFile(scratch.path() / "model.pt"), "weights");
    EXPECT_TRUE(startsWith(readTextFile(scratch.path() / "my.cases"), "# Recorded from: sh\nc2c"));
}

TEST_F(Record, PrintsAFileNameAsText) {
    EXPECT_EQ(run("record --out 'a\033[2J' -- " + shellWord(FFTCHECK_RECORDED) + " correct"), 0);
    EXPECT_CONTAINS(err, R"(a\x1b[2J)");
    EXPECT_EQ(err.find('\033'), std::string::npos);
}

TEST_F(Record, HasWrittenWhatItSawWhenItIsKilled) {
    shell(fmt::format(R"(TMPDIR=. "$fftcheck" record --out my.cases -- sh -c '"$0" correct; kill -KILL $PPID' {})",
                      shellWord(FFTCHECK_RECORDED)));
    EXPECT_EQ(recorded().size(), 7U);
}

TEST_F(Record, NeedsNoRoomInTheTemporaryFolderAndSaysWhenCallsWereLost) {
    const std::string program = shellWord(FFTCHECK_RECORDED);
    // The path is also too long for a socket's address.
    EXPECT_EQ(shell(fmt::format(
                  R"(mkdir {0}; TMPDIR={0} "$fftcheck" record --out my.cases -- sh -c 'ulimit -f 0; "$0" correct' {1})",
                  std::string(120, 'x'), program)),
              0)
        << err;
    EXPECT_EQ(recorded().size(), 7U);
    EXPECT_EQ(run(fmt::format(
                  R"(record --out my.cases -- sh -c '"$0" correct; rm -r $FFTCHECK_RECORD_FOLDER; "$0" mistaken' {})",
                  program)),
              3);
    EXPECT_CONTAINS(err, "the recording is incomplete");
    EXPECT_EQ(recorded().size(), 7U);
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
    EXPECT_EQ(run(fmt::format("record --out my.cases -- sh -c '\"$0\" correct; kill -TERM $PPID; exec sleep 60' {}",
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
