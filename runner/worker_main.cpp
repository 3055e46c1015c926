// The process in which a library runs. Usage: fftcheck-worker MODULE DEVICE CUFFT exclusive|shared

#include "core/json.hpp"
#include "runner/protocol.hpp"
#include "runner/run_check.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <climits>
#include <cstdio>

namespace fftcheck {
namespace {

Backend* loadBackend(const std::string& module, const BackendSettings& settings) {
    void* library = dlopen(module.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* create = library != nullptr ? dlsym(library, "fftcheckCreateBackend") : nullptr;
    if (create == nullptr) {
        throw std::runtime_error(dlerror());
    }
    return reinterpret_cast<decltype(&fftcheckCreateBackend)>(create)(settings);
}

void answer(const Job& job, Trial& trial, const LineChannel& parent) {
    for (const auto& check : job.checks) {
        const Result result = runCheck(trial, check);
        const bool faulted = result.has(Symptom::gpuFault);
        if (&check == &job.checks.back() && !faulted) {
            trial.release(); // first, so that a crash in destroying the plan counts against this case
        }
        if (!parent.send(resultToJson(result)) || faulted) {
            _exit(0);
        }
    }
}

void serve(const Strings& arguments) {
    // Page faults are most of the cost of a large array, so freed ones are reused until their job ends.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);

    LineChannel parent(workerSocket);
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
    while (parent.receive()) {
        while (const auto line = parent.takeLine()) {
            const Job job = decodeJob(*line);
            {
                Trial trial(*backend, job.subject, arguments.at(3) == "exclusive");
                trial.startSeconds = startSeconds;
                answer(job, trial, parent);
            }
            if (job.subject.elements() >= parallelThreshold / 4) {
                malloc_trim(0);
            }
        }
    }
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
