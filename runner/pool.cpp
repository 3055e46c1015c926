#include "runner/pool.hpp"

#include "core/case_text.hpp"
#include "core/json.hpp"
#include "runner/interruption.hpp"
#include "runner/run_check.hpp"

#include <poll.h>

#include <csignal>

namespace fftcheck {
namespace {

constexpr double secondsToStart = 120;

Result skipped(const std::string& why) {
    Result result;
    result.notChecked(Status::skipped, why);
    return result;
}

Result showing(Symptom symptom, const std::string& message) {
    Result result;
    result.add(symptom, message);
    return result;
}

} // namespace

Pool::Pool(BackendInfo backend, WorkerOptions options) : _backend(std::move(backend)), _options(std::move(options)) {
    if (!_backend.unavailable.empty()) {
        throw Unavailable(_backend.unavailable);
    }
    std::signal(SIGCHLD, SIG_DFL); // if it was inherited as ignored, how a worker died would be lost
    for (const Worker& first = _workers.emplace_back(_backend, _options); !first.ready;) {
        awaitWorkers();
    }
    const Machine machine;
    _mostWorkers = _budget.emplace(_options, _facts, machine.usableCores(), machine.availableMemory()).workers();
}

bool Pool::run(const std::vector<Job>& jobs, const Receiver& receiver) {
    _jobs = &jobs;
    _receiver = &receiver;
    _stopped = false;
    _alone.clear();
    const int workers = static_cast<int>(std::min<std::size_t>(_mostWorkers, std::max(jobs.size(), _workers.size())));
    _together.clear();
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        Task task{i, 0, footprintOf(jobs[i], _budget->onGpu())};
        if (!_budget->fits(task.footprint, 1)) {
            while (task.nextCheck < jobs[i].checks.size()) {
                deliver(task, skipped(_budget->shortage(task.footprint)));
            }
        } else {
            const bool wholeGpu = _options.exclusive && _budget->onGpu() &&
                                  std::any_of(jobs[i].checks.begin(), jobs[i].checks.end(), needsWholeGpu);
            const bool alone = wholeGpu || jobs[i].freshProcess || !_budget->fits(task.footprint, workers);
            task.alone = alone;
            (alone ? _alone : _together).push_back(task);
        }
    }
    drain(_together, workers);
    if (!_alone.empty()) {
        keepWorkers(1);
        drain(_alone, 1);
    }
    return !_stopped;
}

std::vector<Result> Pool::runEach(const std::vector<Job>& jobs) {
    std::vector<Result> results(jobs.size());
    const bool finished = run(jobs, [&](std::size_t job, Result result) {
        results[job] = std::move(result);
        return true;
    });
    return finished ? results : std::vector<Result>();
}

void Pool::drain(std::deque<Task>& queue, int workers) {
    const auto busy = [&] { return std::any_of(_workers.begin(), _workers.end(), [](auto& w) { return w.task; }); };
    while (!queue.empty() || busy()) {
        _stopped = _stopped || interrupted();
        if (_stopped) {
            _workers.remove_if([](const Worker& worker) { return worker.task.has_value(); });
            return;
        }
        assign(queue);
        startWorkers(queue, std::min(workers, _mostWorkers));
        awaitWorkers();
    }
}

void Pool::startWorkers(const std::deque<Task>& queue, int most) {
    // Making a GPU context is slow and takes a lock, so the pool grows only while the work lasts.
    const auto ready = std::count_if(_workers.begin(), _workers.end(), [](const Worker& w) { return w.ready; });
    const auto wanted =
        std::min<Index>({most, std::max<Index>(1, 3 * ready), ready + static_cast<Index>(queue.size())});
    while (static_cast<Index>(_workers.size()) < wanted) {
        _workers.emplace_back(_backend, _options);
    }
}

void Pool::assign(std::deque<Task>& queue) {
    if (!queue.empty() && (*_jobs)[queue.front().job].freshProcess) {
        _workers.remove_if([](const Worker& worker) { return !worker.fresh && !worker.task; });
    }
    Footprint running;
    for (const Worker& worker : _workers) {
        running.host += worker.task ? worker.task->footprint.host : 0;
        running.device += worker.task ? worker.task->footprint.device : 0;
    }
    for (Worker& worker : _workers) {
        if (!worker.ready || worker.task) {
            continue;
        }
        // Small jobs pass a large one that must wait for room.
        const auto next = std::find_if(queue.begin(), queue.end(), [&](const Task& task) {
            return (running.host == 0 && running.device == 0) ||
                   _budget->fits({running.host + task.footprint.host, running.device + task.footprint.device},
                                 _mostWorkers);
        });
        if (next == queue.end()) {
            return;
        }
        running = {running.host + next->footprint.host, running.device + next->footprint.device};
        Job rest = (*_jobs)[next->job];
        rest.checks.erase(rest.checks.begin(), rest.checks.begin() + static_cast<Index>(next->nextCheck));
        worker.task = *next;
        worker.fresh = false;
        worker.clock = {};
        queue.erase(next);
        worker.process.channel().send(encodeJob(rest)); // if it has died, awaitWorkers finds out
    }
}

double Pool::timeoutOf(const Worker& worker) const {
    if (worker.task) {
        return _options.timeout.value_or(defaultTimeout((*_jobs)[worker.task->job]));
    }
    return worker.ready ? HUGE_VAL : secondsToStart;
}

void Pool::awaitWorkers() {
    std::vector<pollfd> sockets;
    double seconds = 0.25; // a signal may come just before poll, so look again soon
    for (const Worker& worker : _workers) {
        sockets.push_back({worker.process.socket(), POLLIN, 0});
        seconds = std::clamp(timeoutOf(worker) - worker.clock.seconds(), 0.0, seconds);
    }
    poll(sockets.data(), sockets.size(), static_cast<int>(std::ceil(seconds * 1e3)));

    auto socket = sockets.begin();
    for (Worker& worker : _workers) {
        if (socket++->revents == 0) {
            if (worker.clock.seconds() > timeoutOf(worker)) {
                handleSilence(worker, true);
            }
        } else if (!worker.process.channel().receive()) {
            handleSilence(worker, false);
        }
        while (const auto line = worker.ended ? std::nullopt : worker.process.channel().takeLine()) {
            hear(worker, *line);
        }
    }
    _workers.remove_if([](const Worker& worker) { return worker.ended; });
}

void Pool::hear(Worker& worker, const std::string& line) {
    if (!worker.ready) {
        const Greeting greeting = decodeGreeting(line);
        if (!greeting.error.empty()) {
            return failedToStart(worker, greeting.error);
        }
        _facts = _budget ? _facts : greeting.facts;
        worker.ready = true;
        return;
    }
    Result result = resultFromJson(line);
    Task& task = worker.task.value();
    if (result.has(Symptom::gpuFault)) {
        abandon(task, std::move(result));
        worker.ended = true;
    } else if (result.status == Status::skipped && startsWith(result.note, outOfMemoryNote) && tryAgainAlone(task)) {
        worker.ended = true;
    } else {
        // On the host, a stray write may have gone past the guards into the heap, and crash a later case.
        worker.tainted = worker.tainted || result.has(Symptom::strayWrite);
        deliver(task, std::move(result));
        worker.clock = {};
        if (task.nextCheck == (*_jobs)[task.job].checks.size()) {
            worker.task.reset();
            worker.ended = worker.tainted && !_budget->onGpu();
        }
    }
}

void Pool::handleSilence(Worker& worker, bool timedOut) {
    const double allowed = timeoutOf(worker);
    const auto ending = worker.process.stop();
    worker.ended = true;
    if (!worker.ready) {
        failedToStart(worker, timedOut ? fmt::format("it did not start within {:g} s", allowed) : ending.description);
    } else if (!worker.task || ((timedOut || ending.killed) && tryAgainAlone(*worker.task))) {
        return;
    } else if (timedOut) {
        abandon(*worker.task, showing(Symptom::timeout, fmt::format("no answer within {:g} s, twice", allowed)));
    } else {
        abandon(*worker.task, ending.killed ? skipped("the worker was killed twice, most likely for want of memory")
                                            : showing(Symptom::crash, ending.description));
    }
}

void Pool::failedToStart(Worker& worker, const std::string& why) {
    worker.ended = true;
    const auto others = std::count_if(_workers.begin(), _workers.end(), [](const Worker& w) { return !w.ended; });
    if (others == 0) {
        throw Unavailable(why);
    }
    _mostWorkers = static_cast<int>(others);
}

bool Pool::tryAgainAlone(const Task& task) {
    if (!task.secondTry) {
        _alone.push_back({task.job, task.nextCheck, task.footprint, true, true});
    }
    return !task.secondTry;
}

void Pool::abandon(Task task, Result result) {
    const Strings& checks = (*_jobs)[task.job].checks;
    const std::string why = fmt::format("not run: the worker was lost in '{}'", checks[task.nextCheck]);
    // A crash is quick, and may be a known one that should hide nothing. Waiting for every check to hang is not.
    const bool goOn = result.status == Status::crash;
    deliver(task, std::move(result));
    if (goOn && task.nextCheck < checks.size()) {
        (task.alone ? _alone : _together).push_front(task);
    }
    while (!goOn && task.nextCheck < checks.size()) {
        deliver(task, skipped(why));
    }
}

void Pool::deliver(Task& task, Result result) {
    const Job& job = (*_jobs)[task.job];
    result.backend = _backend.name;
    result.property = job.checks[task.nextCheck++];
    result.caseText = result.caseText.empty() ? caseText(job.subject) : result.caseText;
    result.exampleOf = job.exampleOf;
    task.secondTry = false;
    _stopped = !(*_receiver)(task.job, std::move(result)) || _stopped;
}

void Pool::keepWorkers(std::size_t count) {
    const auto surplus = std::next(_workers.begin(), static_cast<Index>(std::min(count, _workers.size())));
    std::for_each(surplus, _workers.end(), [](const Worker& worker) { worker.process.signalStop(); });
    _workers.erase(surplus, _workers.end());
}

} // namespace fftcheck
