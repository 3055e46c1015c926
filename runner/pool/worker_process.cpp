#include "runner/pool/worker_process.hpp"

#include "backends/interface/cufft_releases.hpp"
#include "backends/interface/installed_cuffts.hpp"
#include "core/os/paths.hpp"
#include "core/os/system_files.hpp"
#include "core/results/json.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cmath>
#include <cstring>

namespace fftcheck::runner {
namespace {

/// Returns the version of the cuFFT that a worker will load, as far as its file tells.
std::string expectedCufftVersion(const WorkerOptions& options) {
    if (std::error_code absent; !options.backend.cufftLibrary.empty()) {
        return backends::cufftVersionOfFile(std::filesystem::weakly_canonical(options.backend.cufftLibrary, absent));
    }
    static const auto installed = backends::installedCuffts();
    return installed.empty() ? "" : installed.front().version;
}

bool mayUseGpu(const ChosenBackend& backend) { return backend.descriptor->onGpu || backend.descriptor->isPlugin; }

double secondsToStart(const ChosenBackend& backend, const WorkerOptions& options) {
    const bool mayCompile = mayUseGpu(backend) && backends::isCompiledWhole(expectedCufftVersion(options));
    return std::max(mayCompile ? 1800.0 : 120.0, options.timeout.value_or(0));
}

Strings workerEnvironment(const ChosenBackend& backend, const WorkerOptions& options) {
    Strings variables;
    if (mayUseGpu(backend) && (!options.jitCache.empty() || environmentVariable("CUDA_CACHE_PATH").empty())) {
        const auto cache = options.jitCache.empty() ? cacheFolder() / "jit" : options.jitCache;
        variables.push_back("CUDA_CACHE_PATH=" + std::filesystem::absolute(cache).string());
    }
    if (environmentVariable("CUDA_CACHE_MAXSIZE").empty()) {
        variables.emplace_back("CUDA_CACHE_MAXSIZE=4294967296"); // The default is too small for a tier's kernels.
    }
    return variables;
}

Result resultWithSymptom(Symptom symptom, const std::string& message) {
    Result result;
    result.add(symptom, message);
    return result;
}

Result outOfMemoryResult(const std::string& note) {
    Result result;
    result.markAborted(note);
    result.mayBeOutOfMemory = true;
    return result;
}

} // namespace

WorkerProcess::WorkerProcess(const ChosenBackend& backend, const WorkerOptions& options)
    : _timeout(secondsToStart(backend, options)) {
    int ends[2] = {-1, -1};
    const bool piped = pipe2(ends, O_CLOEXEC) == 0;
    fcntl(_output.emplace(piped ? ends[0] : -1, "pipe").get(), F_SETFL, O_NONBLOCK);
    const FileDescriptor output(ends[1], "pipe");
    ends[0] = -1;
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    _channel.emplace(_socket.emplace(ends[0], "socketpair").get());
    const FileDescriptor socket(ends[1], "socketpair");

    std::signal(SIGCHLD, SIG_DFL); // If SIGCHLD were inherited as ignored, we could not learn how a worker died.
    _process.emplace(Strings{moduleFolder() / "fftcheck-worker", backend.module, std::to_string(options.backend.device),
                             options.backend.cufftLibrary, options.exclusive ? "exclusive" : "shared"},
                     SubprocessOptions{
                         workerEnvironment(backend, options),
                         {{output.get(), STDOUT_FILENO}, {output.get(), STDERR_FILENO}, {socket.get(), workerSocket}}});
}

void WorkerProcess::await(const std::vector<WorkerProcess*>& workers, double mostSeconds) {
    std::vector<pollfd> watched;
    double seconds = std::min(mostSeconds, 0.25); // A signal may come just before ppoll, so we look again soon.
    for (const WorkerProcess* worker : workers) {
        watched.push_back({worker->_socket->get(), POLLIN, 0});
        watched.push_back({worker->_output ? worker->_output->get() : -1, POLLIN, 0});
        seconds = std::clamp(worker->_timeout - worker->_sinceExpected.seconds(), 0.0, seconds);
    }
    const timespec wait{0, static_cast<long>(seconds * 1e9)};
    ppoll(watched.data(), watched.size(), &wait, nullptr);
    for (std::size_t i = 0; i < workers.size(); ++i) {
        workers[i]->receive(watched[2 * i].revents != 0, watched[2 * i + 1].revents != 0);
    }
}

void WorkerProcess::receive(bool hasMessage, bool hasOutput) {
    constexpr double secondsBeforeLookingForDeath = 0.1;
    if (hasOutput) {
        readOutput();
    }
    // The socket does not show a death if a child that the worker forked still holds it open.
    const double waited = _sinceExpected.seconds();
    _died = hasMessage ? !_channel->receive() : waited > secondsBeforeLookingForDeath && _process->hasEnded();
    _timedOut = !hasMessage && !_died && waited > _timeout;
    if (_died) {
        _channel->receiveRest();
    }
}

void WorkerProcess::readOutput() {
    constexpr std::size_t mostKept = 400;
    char bytes[1 << 16]; // A pipe's capacity.
    const ssize_t count = _output ? read(_output->get(), bytes, sizeof bytes) : -1;
    if (count == 0) {
        _output.reset();
    }
    _lastPrinted.append(bytes, std::max<ssize_t>(count, 0));
    _lastPrinted.erase(0, _lastPrinted.size() - std::min(_lastPrinted.size(), mostKept));
}

void WorkerProcess::expectAnswerWithin(double seconds) {
    _timeout = seconds;
    _sinceExpected = {};
    _timedOut = false;
}

std::optional<WorkerEvent> WorkerProcess::nextEvent() {
    if (_stopped) {
        return std::nullopt;
    }
    if (const auto line = _channel->takeLine()) {
        try {
            return decode(*line);
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception&) {
            return stopWith(resultWithSymptom(
                Symptom::crash, "the library wrote to the worker's socket, file descriptor 3: " + excerpt(*line, 80)));
        }
    }
    if (_timedOut) {
        return stopWith(resultWithSymptom(Symptom::timeout, fmt::format("no answer within {:g} s", _timeout)));
    }
    return _died ? std::optional(reap()) : std::nullopt;
}

WorkerEvent WorkerProcess::decode(const std::string& line) {
    using Kind = WorkerEvent::Kind;
    if (!_ready) {
        Handshake handshake = decodeHandshake(line);
        _ready = handshake.error.empty();
        _stopped = !_ready;
        expectAnswerWithin(HUGE_VAL);
        return {_ready ? Kind::ready : Kind::failedToStart, {}, std::move(handshake)};
    }
    switch (static_cast<Tag>(line.at(0))) {
    case Tag::result:
        return {Kind::result, resultFromJson(line.substr(1))};
    case Tag::soFar:
        return {Kind::findings, resultFromJson(line.substr(1))};
    case Tag::soakProgress:
        return {Kind::soakProgress, {}, {}, soakProgressFromJson(line.substr(1))};
    case Tag::outOfMemory:
        return stopWith(outOfMemoryResult("out of memory: the worker died after an allocation failed"));
    }
    throw std::runtime_error("unknown tag");
}

WorkerEvent WorkerProcess::reap() {
    kill(); // A worker that is already dying keeps its own status.
    const int status = _process->wait();
    readOutput();
    const std::string printed = trimmed(split(trimmed(_lastPrinted), "\n").back());
    const std::string description =
        (WIFSIGNALED(status)
             ? fmt::format("the worker died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
             : fmt::format("the worker exited with status {}", WEXITSTATUS(status))) +
        (printed.empty() ? "" : ", after printing: " + printed);
    // These are how the kernel or a scheduler ends a process that takes too much. They are not the library's fault.
    const auto fromOutside = {SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGXCPU, SIGXFSZ};
    return stopWith(WIFSIGNALED(status) && contains(fromOutside, WTERMSIG(status))
                        ? outOfMemoryResult("killed from outside, most likely for lack of memory: " + description)
                        : resultWithSymptom(Symptom::crash, description));
}

WorkerEvent WorkerProcess::stopWith(Result result) {
    kill();
    _stopped = true;
    if (!_ready) {
        return {WorkerEvent::Kind::failedToStart, {}, {{}, result.message()}};
    }
    return {WorkerEvent::Kind::result, std::move(result)};
}

} // namespace fftcheck::runner
