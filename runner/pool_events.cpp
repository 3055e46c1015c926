#include "core/case_text.hpp"
#include "core/json.hpp"
#include "runner/pool.hpp"
#include "runner/run_check.hpp"

#include <poll.h>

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

Task Pool::Worker::takeTask() {
    const Task task = tasks.front();
    tasks.pop_front();
    return task;
}

double Pool::timeoutOf(const Worker& worker) const {
    if (!worker.tasks.empty()) {
        return _options.timeout.value_or(defaultTimeout((*_jobs)[worker.tasks.front().job]));
    }
    return worker.ready ? HUGE_VAL : secondsToStart;
}

void Pool::awaitWorkers(double mostSeconds) {
    std::vector<pollfd> sockets;
    double seconds = std::min(mostSeconds, 0.25); // a signal may come just before poll, so look again soon
    for (const Worker& worker : _workers) {
        sockets.push_back({worker.process.socket(), POLLIN, 0});
        seconds = std::clamp(timeoutOf(worker) - worker.sinceCheck.seconds(), 0.0, seconds);
    }
    const timespec wait{0, static_cast<long>(seconds * 1e9)};
    ppoll(sockets.data(), sockets.size(), &wait, nullptr);

    auto socket = sockets.begin();
    for (Worker& worker : _workers) {
        if (socket++->revents == 0) {
            if (worker.sinceCheck.seconds() > timeoutOf(worker)) {
                handleSilence(worker, true);
            }
        } else if (!worker.process.channel().receive()) {
            handleSilence(worker, false);
        }
        while (const auto line = worker.ended ? std::nullopt : worker.process.channel().takeLine()) {
            hear(worker, *line);
        }
        if (worker.ended) {
            _together.insert(_together.begin(), worker.tasks.begin(), worker.tasks.end()); // sent ahead, never begun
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
    Task& task = worker.tasks.at(0);
    if (result.has(Symptom::gpuFault)) {
        abandon(worker.takeTask(), std::move(result));
        worker.ended = true;
    } else if (result.status == Status::skipped && startsWith(result.note, outOfMemoryNote) && tryAgainAlone(task)) {
        worker.takeTask();
        worker.ended = true;
    } else {
        // On the host, a stray write may have gone past the guards into the heap, and crash a later case.
        worker.tainted = worker.tainted || result.has(Symptom::strayWrite);
        deliver(task, std::move(result));
        worker.sinceCheck = {};
        if (task.nextCheck == (*_jobs)[task.job].checks.size()) {
            worker.takeTask();
            worker.lastJobWasQuick = worker.sinceJob.seconds() < quickSeconds;
            worker.sinceJob = {};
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
    }
    if (worker.tasks.empty()) {
        return;
    }
    const Task task = worker.takeTask();
    if ((timedOut || ending.killed) && tryAgainAlone(task)) {
        return;
    }
    if (timedOut) {
        abandon(task, showing(Symptom::timeout, fmt::format("no answer within {:g} s, twice", allowed)));
    } else {
        abandon(task, ending.killed ? skipped("the worker was killed twice, most likely for want of memory")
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
    if (!goOn) {
        skipRest(task, why);
    } else if (task.nextCheck < checks.size()) {
        (task.alone ? _alone : _together).push_front(task);
    }
}

void Pool::skipRest(Task task, const std::string& why) {
    while (task.nextCheck < (*_jobs)[task.job].checks.size()) {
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

} // namespace fftcheck
