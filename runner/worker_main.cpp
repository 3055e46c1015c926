// The process in which a library runs. Usage: fftcheck-worker MODULE DEVICE CUFFT exclusive|shared

#include "core/json.hpp"
#include "runner/inbox.hpp"
#include "runner/load_backend.hpp"
#include "runner/run_check.hpp"

#include <malloc.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

namespace fftcheck {
namespace {

void answer(const Strings& checks, Trial& trial, const LineChannel& parent) {
    for (const auto& check : checks) {
        const Result result = runCheck(trial, check);
        const bool faulted = result.has(Symptom::gpuFault);
        if (&check == &checks.back() && !faulted) {
            trial.finish(); // first, so that a crash in destroying the plan counts against this case
        }
        if (!parent.send(resultToJson(result)) || faulted) {
            _exit(0);
        }
    }
}

void serve(const Strings& arguments) {
    // Page faults are most of the cost of an array, so freed ones are reused, up to a size that budgets can ignore.
    constexpr int largestReused = 16 << 20;
    mallopt(M_MMAP_THRESHOLD, largestReused);
    mallopt(M_TRIM_THRESHOLD, 4 * largestReused);
    const LineChannel parent(workerSocket);
    Backend* backend = nullptr; // never destroyed: unloading CUDA takes longer than most jobs, and can hang
    const Stopwatch starting;
    double startSeconds = 0;
    try {
        backend = loadBackend(arguments.at(0), {std::stoi(arguments.at(1)), arguments.at(2)});
        startSeconds = starting.seconds();
        parent.send(encodeGreeting({backend->facts(), ""}));
    } catch (const std::exception& error) {
        parent.send(encodeGreeting({{}, error.what()}));
        return;
    }
    Inbox inbox(*backend, arguments.at(3) == "exclusive");
    std::thread receiver(&Inbox::receiveAll, &inbox, parent);
    for (auto job = inbox.take(); job.trial; job = inbox.take()) {
        job.trial->startSeconds = startSeconds;
        answer(job.checks, *job.trial, parent);
    }
    receiver.join();
}

} // namespace
} // namespace fftcheck

int main(int argc, char** argv) {
    try {
        fftcheck::serve({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        _exit(1);
    }
    _exit(0);
}
