#include "cli/commands.hpp"
#include "cli/settings.hpp"
#include "core/text_file.hpp"
#include "record/launch.hpp"
#include "record/workload.hpp"
#include "runner/paths.hpp"

#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <ostream>

namespace fftcheck {
namespace fs = std::filesystem;
namespace {

/// Before the program runs, which may take hours.
void requireWritableFile(const fs::path& file) {
    if (!file.has_filename() || fs::is_directory(file)) {
        throw BadInput(fmt::format("bad --out '{}': expected a file, not a folder", file.string()));
    }
    if (isReplaceable(file)) {
        requireWritableFolder(fs::absolute(file).parent_path(), "--out");
    }
}

/// Everything goes to stderr, since stdout is the program's.
void writeWorkload(const Workload& workload, const Arguments& arguments) {
    for (const auto& flag : workload.flags) {
        fmt::print(stderr, "fftcheck record: {}\n", flag);
    }
    if (workload.cases.empty()) {
        fmt::print(stderr,
                   "fftcheck record: nothing was recorded. Either the program executed no transform, or it could "
                   "not be seen: it has cuFFT linked statically (libcufft_static), is setuid, or clears its "
                   "environment before it starts the process that uses cuFFT.\n");
        if (fs::exists(arguments.out)) {
            fmt::print(stderr, "fftcheck record: '{}' is left as it was.\n", arguments.out);
            return;
        }
    }
    const std::string text = caseFileText(workload, arguments.operands);
    try {
        writeWholeFile(arguments.out, [&](std::ostream& out) { out << text; });
    } catch (const std::exception&) {
        fmt::print(stderr, "{}", text); // so that the run is not lost
        throw;
    }
    if (!workload.cases.empty()) {
        fmt::print(stderr, "fftcheck record: {} written. Check with: fftcheck case --file {}\n",
                   counted(workload.cases.size(), "transform"), shellWord(arguments.out));
    }
}

void dieOf(int signal) {
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    std::signal(signal, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(signal);
}

} // namespace

ExitStatus recordCommand(const Arguments& arguments) {
    if (arguments.operands.empty()) {
        throw BadInput("no program: expected record --out FILE -- PROGRAM [ARGUMENT...]");
    }
    requireWritableFile(arguments.out);
    const Recording recording = runRecorded(arguments.operands, moduleFolder() / "record.so");
    writeWorkload(workloadOf(recording.events, arguments.calls), arguments);
    const int status = recording.waitStatus;
    if (WIFSIGNALED(status)) {
        dieOf(WTERMSIG(status));
    }
    return static_cast<ExitStatus>(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

} // namespace fftcheck
