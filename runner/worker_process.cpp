#include "runner/worker_process.hpp"

#include "runner/paths.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

namespace fftcheck {
namespace {

Strings workerEnvironment(const BackendInfo& backend, const WorkerOptions& options) {
    Strings variables;
    if (backend.onGpu || !findNamed<BuiltInBackend>(backend.name)) {
        // Of two settings of one variable the first wins, so the user's own come between these.
        if (!options.jitCache.empty() || environmentVariable("CUDA_CACHE_PATH").empty()) {
            const auto cache = options.jitCache.empty() ? cacheFolder() / "jit" : options.jitCache;
            variables.push_back("CUDA_CACHE_PATH=" + std::filesystem::absolute(cache).string());
        }
    }
    for (char** variable = environ; *variable != nullptr; ++variable) {
        variables.emplace_back(*variable);
    }
    variables.emplace_back("CUDA_CACHE_MAXSIZE=4294967296"); // the default is smaller than a tier's kernels
    return variables;
}

std::vector<char*> pointersTo(Strings& strings) {
    std::vector<char*> pointers;
    for (auto& text : strings) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

[[noreturn]] void becomeWorker(pid_t parent, int socket, int output, char** arguments, char** environment) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(1);
    }
    setpgid(0, 0); // Ctrl-C is the parent's to handle
    const rlimit noCores{0, 0};
    setrlimit(RLIMIT_CORE, &noCores);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(socket, workerSocket);
    fcntl(workerSocket, F_SETFD, 0);
    execve(arguments[0], arguments, environment);
    perror(arguments[0]);
    _exit(1);
}

std::string lastLineOf(int file) {
    char tail[400];
    const off_t size = lseek(file, 0, SEEK_END);
    const ssize_t count = pread(file, tail, sizeof tail, std::max<off_t>(0, size - static_cast<off_t>(sizeof tail)));
    return trimmed(split(trimmed({tail, static_cast<std::size_t>(std::max<ssize_t>(count, 0))}), "\n").back());
}

} // namespace

WorkerProcess::WorkerProcess(const BackendInfo& backend, const WorkerOptions& options)
    : _output(memfd_create("fftcheck-worker-output", MFD_CLOEXEC), "memfd_create") {
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    _channel.emplace(_socket.emplace(ends[0], "socketpair").get());
    const Descriptor theirs(ends[1], "socketpair");

    Strings arguments{moduleFolder() / "fftcheck-worker", backend.module, std::to_string(options.backend.device),
                      options.backend.cufftLibrary, options.exclusive ? "exclusive" : "shared"};
    Strings environment = workerEnvironment(backend, options);
    auto argumentPointers = pointersTo(arguments);
    auto environmentPointers = pointersTo(environment);
    const pid_t parent = getpid();
    _pid = fork();
    if (_pid < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    }
    if (_pid == 0) {
        becomeWorker(parent, theirs.get(), _output.get(), argumentPointers.data(), environmentPointers.data());
    }
}

void WorkerProcess::signalStop() const {
    if (_pid > 0) {
        kill(-_pid, SIGKILL); // with whatever it started
        kill(_pid, SIGKILL);
    }
}

WorkerProcess::Ending WorkerProcess::stop() {
    if (_pid <= 0) {
        return {};
    }
    signalStop(); // one that is already dying keeps its own status
    int status = 0;
    while (waitpid(_pid, &status, 0) < 0 && errno == EINTR) {
    }
    _pid = 0;
    const std::string how = WIFSIGNALED(status)
                                ? fmt::format("died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
                                : fmt::format("exited with status {}", WEXITSTATUS(status));
    const std::string said = lastLineOf(_output.get());
    return {WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL,
            fmt::format("the worker {}{}", how, said.empty() ? "" : ", after printing: " + said)};
}

} // namespace fftcheck
