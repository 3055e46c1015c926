#include "gpu/cufft/scenarios.hpp"

#include "gpu/cufft/plan.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <deque>
#include <future>

namespace fftcheck::gpu {
namespace {

/// Runs a step that the library may refuse, and notes how it went. It returns true if the step was accepted.
bool attempt(Result& result, const std::string& step, const std::function<void()>& call) {
    // A crash is reported with the worker's last line, so that says which step was under way, if any.
    fmt::print(stderr, "trying {}\n", step);
    bool accepted = true;
    try {
        call();
        result.steps.push_back(step + ": accepted");
    } catch (const backends::LibraryError& error) {
        result.steps.push_back(fmt::format("{}: {}", step, error.what()));
        accepted = false;
    }
    fmt::print(stderr, "finished {}\n", step);
    return accepted;
}

Index bufferBytes(const Case& c) { return std::max(inputLayout(c).extentBytes(), outputLayout(c).extentBytes()); }

void mustRefuse(Result& result, const std::string& what, const std::function<void()>& call) {
    if (attempt(result, what, call)) {
        result.add(Symptom::notRefused, "cuFFT accepted " + what);
    }
}

void impossiblePlans(const CufftApi& api, const Case& c, Result& result) {
    const auto planMany = [&](const std::string& what, std::vector<int> n, cufftType type, int batch) {
        mustRefuse(result, what, [&] {
            CufftHandle handle(api);
            CUFFT_CALL(api, cufftPlanMany, handle.address(), static_cast<int>(n.size()), n.data(), nullptr, 1, 0,
                       nullptr, 1, 0, type, batch);
        });
    };
    const cufftType type = CufftPlanArgs(api, c).type();
    const std::vector<int> legal(c.shape.begin(), c.shape.end());
    for (const int length : {0, -legal.back()}) {
        std::vector<int> n = legal;
        n.back() = length;
        planMany(fmt::format("a length of {}", length), n, type, 1);
    }
    planMany("rank 4", {2, 2, 2, legal.back()}, type, 1);
    planMany("a batch of 0", legal, type, 0);
    planMany("a negative batch", legal, type, -1);
    planMany("an unknown type", legal, static_cast<cufftType>(1), 1);

    // The work area alone would be 8 TiB. No memory is taken, so this is safe on a shared GPU.
    const Case vast{c.kind, c.precision, {Index{1} << 14, Index{1} << 14, Index{1} << 13}};
    mustRefuse(result, "a plan far larger than the GPU", [&] { CufftPlan(api, vast); });
}

void execWithoutPlan(const CufftApi& api, const Case& c, Result& result) {
    mustRefuse(result, "executing a handle with no plan", [&] {
        CufftHandle handle(api);
        handle.create();
        const DeviceMemory data = allocateOnDevice(bufferBytes(c));
        CUFFT_CALL(api, cufftXtExec, handle.get(), data.get(), data.get(), CUFFT_FORWARD);
    });
}

/// An error code is a right answer, and a crash is the defect. The relaxed mode, CuPy's, lets planning get further.
void planDuringCapture(const CufftApi& api, const Case& c, Result& result) {
    for (const auto mode : {cudaStreamCaptureModeRelaxed, cudaStreamCaptureModeGlobal}) {
        const Stream stream = makeStream();
        const auto plan = [&] { CufftPlan(api, c); };
        attempt(result,
                fmt::format("planning during a {} capture", mode == cudaStreamCaptureModeGlobal ? "global" : "relaxed"),
                [&] { captureGraph(stream.get(), plan, mode); });
    }
}

/// A refusal is the right answer, and a sticky fault is the defect.
void misalignedWorkArea(const CufftApi& api, const Case& c, Result& result) {
    constexpr Index misalignment = 4;
    Case withOwnArea = c;
    withOwnArea.cufft.work = WorkArea::caller;
    CufftPlan plan(api, withOwnArea);
    const DeviceMemory area = allocateOnDevice(plan.workSize() + misalignment);
    const DeviceMemory in = allocateOnDevice(bufferBytes(c));
    const DeviceMemory out = allocateOnDevice(bufferBytes(c));
    attempt(result, fmt::format("a work area of {} bytes, 4 bytes off its alignment", plan.workSize()), [&] {
        plan.setWorkArea(area.get() + misalignment);
        plan.execute({in.get(), c.inplace ? in.get() : out.get()});
    });
    CUDA_CALL(cudaStreamSynchronize, nullptr);
}

/// A refusal is the right answer, and a sticky fault is the defect.
void nullBuffers(const CufftApi& api, const Case& c, Result& result) {
    CufftPlan plan(api, c);
    attempt(result, "executing on null buffers", [&] { plan.execute({}); });
    CUDA_CALL(cudaStreamSynchronize, nullptr);
}

void replanAfterOutOfMemory(const CufftApi& api, const Case& c, Result& result) {
    CufftPlanArgs args(api, c);
    const Index needed = args.estimate().refined;
    CufftHandle handle(api);
    handle.create();
    {
        const DeviceMemory ballast = allocateOnDevice(std::max<Index>(1, freeDeviceMemory() - needed / 2));
        if (attempt(result, "planning with half the memory it needs", [&] { args.makePlan(handle.get()); })) {
            result.add(Symptom::notRefused, "cuFFT made a plan without room for its work area");
            return;
        }
    }
    args.makePlan(handle.get());
    result.steps.emplace_back("planning again on the same handle, with the memory back: accepted");
}

/// The case is the first of a run of lengths, each planned and destroyed once.
void manyLengths(const CufftApi& api, const Case& c, Result& result) {
    constexpr Index lengths = 24;
    constexpr Index spacing = 291;
    constexpr double leakPerLength = 1 << 20; // Kernels that stay loaded take far less.
    const auto planOnce = [&](Index step) {
        Case next = c;
        next.shape.back() += step * spacing;
        CufftPlan(api, next);
    };
    planOnce(0);
    const Index before = freeDeviceMemory();
    for (Index step = 1; step <= lengths; ++step) {
        planOnce(step);
    }
    const double lost = static_cast<double>(before - freeDeviceMemory()) / lengths;
    result.steps.push_back(fmt::format("{} lengths planned and destroyed: {} kept for each", lengths, bytesText(lost)));
    if (lost > leakPerLength) {
        result.add(Symptom::leak, fmt::format("each new length keeps {} after its plan is destroyed", bytesText(lost)));
    }
}

/// The input is written by earlier work on the plan's stream, which is held back until the transform has been queued.
void behindEarlierWork(const CufftApi& api, const Case& c, Result& result) {
    Case onStream = c;
    onStream.gpu.stream = true;
    CufftPlan plan(api, onStream);
    const Index bytes = bufferBytes(c);
    const DeviceMemory in = allocateOnDevice(bytes);
    const DeviceMemory out = allocateOnDevice(bytes);
    const backends::Operands operands{in.get(), c.inplace ? in.get() : out.get()};
    const auto waitForDevice = [] { checkCuda(cudaDeviceSynchronize(), "cudaDeviceSynchronize"); };
    const auto transform = [&](bool heldBack) {
        constexpr int smallNumbers = 0x2c; // Bytes of this value make small numbers in every precision.
        CUDA_CALL(cudaMemset, in.get(), 0, bytes);
        CUDA_CALL(cudaMemset, out.get(), 0, bytes);
        waitForDevice();
        if (heldBack) {
            CUDA_CALL(
                cudaLaunchHostFunc, plan.stream(), [](void* /*data*/) { usleep(50'000); }, nullptr);
        }
        CUDA_CALL(cudaMemsetAsync, in.get(), smallNumbers, bytes, plan.stream());
        if (!heldBack) {
            waitForDevice();
        }
        plan.launch(operands);
        waitForDevice();
        Bytes output(bytes);
        CUDA_CALL(cudaMemcpy, output.data(), operands.out, bytes, cudaMemcpyDeviceToHost);
        return digestOf(output.data(), bytes);
    };
    const bool waited = transform(false) == transform(true);
    result.steps.push_back(fmt::format("a transform queued behind the writing of its input: {}",
                                       waited ? "it waited" : "it did not wait"));
    if (!waited) {
        result.add(Symptom::wrongValues, "the transform did not wait for earlier work on its stream");
    }
}

/// Planning in a context that the caller made with the driver's API must leave that context current.
void ownContext(const CufftApi& api, const Case& c, Result& result) {
    using Context = void*;
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    const auto call = [&](const char* name, auto... arguments) {
        const auto function = reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(driver, name));
        if (function == nullptr) {
            throw std::runtime_error(fmt::format("the driver has no {}", name));
        }
        checkCuda(static_cast<cudaError_t>(function(arguments...)), name); // The two APIs number their errors alike.
    };
    int device = 0;
    Context primary = nullptr;
    Context own = nullptr;
    Context current = nullptr;
    call("cuCtxGetCurrent", &primary);
    call("cuCtxGetDevice", &device);
    call("cuCtxCreate_v2", &own, 0U, device); // This context is never destroyed, since cuFFT keeps kernels in it.
    try {
        CufftPlanArgs(api, c).estimate();
        const CufftPlan plan(api, c);
        call("cuCtxGetCurrent", &current);
    } catch (...) {
        call("cuCtxSetCurrent", primary);
        throw;
    }
    call("cuCtxSetCurrent", primary);
    result.steps.push_back(fmt::format("estimating and planning in the caller's context: {} is current afterwards",
                                       current == own ? "it" : "another"));
    if (current != own) {
        result.add(Symptom::contextChanged, "estimating and planning left another context current");
    }
}

/// cuFFT's table of handles grows once over 1,023 are alive. Meanwhile other threads use plans of their own: most ask
/// for a work size, which is the quickest call, and one makes, executes and destroys plans.
void manyHandles(const CufftApi& api, const Case& c, Result& result) {
    constexpr int threads = 4;
    constexpr std::size_t handles = 9000;
    int device = 0;
    CUDA_CALL(cudaGetDevice, &device);
    const DeviceMemory data = allocateOnDevice(bufferBytes(c));
    CUDA_CALL(cudaMemset, data.get(), 0, bufferBytes(c));
    Case inPlace = c;
    inPlace.inplace = true;
    std::deque<CufftHandle> plans;
    for (int thread = 0; thread < threads; ++thread) {
        plans.emplace_back(api).create();
        CufftPlanArgs(api, c).makePlan(plans.back().get());
    }
    std::atomic<bool> isDone = false;
    std::atomic<std::size_t> started = 0;
    const auto usePlan = [&](std::size_t thread, cufftHandle own) {
        CUDA_CALL(cudaSetDevice, device);
        for (bool isFirst = true; !isDone; isFirst = false) {
            std::size_t bytes = 0;
            thread == 0 ? CufftPlan(api, inPlace).execute({data.get(), data.get()})
                        : CUFFT_CALL(api, cufftGetSize, own, &bytes);
            started += isFirst ? 1 : 0;
        }
    };
    std::vector<std::future<void>> running(threads);
    const std::shared_ptr<void> stopsThreads(nullptr, [&](void* /*none*/) { isDone = true; });
    for (std::size_t thread = 0; thread < running.size(); ++thread) {
        running[thread] = std::async(std::launch::async, usePlan, thread, plans[thread].get());
        // A thread's first call is made before any handle is created, so an error in it is no race, and is thrown.
        while (started == thread) {
            if (running[thread].wait_for(std::chrono::milliseconds(1)) == std::future_status::ready) {
                running[thread].get();
            }
        }
    }
    const bool madeAll =
        attempt(result, fmt::format("creating {} handles while {} threads use plans", handles, threads), [&] {
            while (plans.size() < handles) {
                plans.emplace_back(api).create();
            }
        });
    isDone = true;
    if (!madeAll) {
        result.add(Symptom::libraryError, result.steps.back());
    }
    for (std::future<void>& thread : running) {
        try {
            thread.get();
        } catch (const backends::LibraryError& error) {
            result.add(Symptom::threadRace, fmt::format("{} while another thread created handles", error.what()));
        }
    }
}

} // namespace

bool CufftScenarios::play(backends::Scenario scenario, const Case& c, Result& result) {
    static const std::map<backends::Scenario, void (*)(const CufftApi&, const Case&, Result&)> scenarios{
        {backends::Scenario::impossiblePlans, impossiblePlans},
        {backends::Scenario::execWithoutPlan, execWithoutPlan},
        {backends::Scenario::planDuringCapture, planDuringCapture},
        {backends::Scenario::misalignedWorkArea, misalignedWorkArea},
        {backends::Scenario::replanAfterOutOfMemory, replanAfterOutOfMemory},
        {backends::Scenario::manyLengths, manyLengths},
        {backends::Scenario::behindEarlierWork, behindEarlierWork},
        {backends::Scenario::nullBuffers, nullBuffers},
        {backends::Scenario::manyHandles, manyHandles},
        {backends::Scenario::ownContext, ownContext}};
    const auto found = scenarios.find(scenario);
    if (found != scenarios.end()) {
        found->second(_api, c, result);
    }
    return found != scenarios.end();
}

} // namespace fftcheck::gpu
