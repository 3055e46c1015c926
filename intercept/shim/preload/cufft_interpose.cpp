// Interposes cuFFT's functions: each calls the real one, and tells the hooks. They are declared by their binary
// interface, so that this builds without the toolkit and serves every version.

#include "intercept/shim/preload/fork_safe_singleton.hpp"
#include "intercept/shim/preload/plan_registry.hpp"
#include "intercept/shim/preload/symbol_lookup.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

namespace fftcheck::shim {
namespace {

struct Site {
    const char* name;
    const void* caller;
    /// The plan that the call is given.
    int handle;
};
constexpr int noHandle = -1;
#define HERE(handle) (Site{__func__, __builtin_return_address(0), handle})
#define INTERPOSER extern "C" [[gnu::visibility("default")]] int

/// The real function that this thread is in. cuFFT calls some of its own functions, and only the outermost is reported.
thread_local const void* runningFunction = nullptr;

RealFunction realFunctionAt(Site site) {
    const RealFunction real = realFunction(site.name, site.caller);
    if (!real.isGuess) {
        return real;
    }
    const void* library = runningFunction != nullptr
                              ? objectAt(runningFunction).dli_fbase
                              : LockedSingleton<PlanRegistry>()->libraryOf(site.handle, real.library);
    if (library == real.library) {
        return real;
    }
    const RealFunction own = realFunction(site.name, library);
    return own.library == library || runningFunction != nullptr ? own : RealFunction{nullptr, library};
}

template <class... Arguments> int callReal(RealFunction real, Arguments... arguments) {
    constexpr int cufftNotSupported = 16;
    if (real.address == nullptr) {
        return cufftNotSupported; // The program found the name in our library, and its own cuFFT lacks it.
    }
    const void* outer = std::exchange(runningFunction, real.address);
    const int status = reinterpret_cast<int (*)(Arguments...)>(real.address)(arguments...);
    runningFunction = outer;
    return status;
}

/// `handle` is read after the call, which may create it.
template <class Note, class... Arguments>
int relay(Site site, const int* handle, const Note& note, Arguments... arguments) {
    const RealFunction real = realFunctionAt(site);
    const int status = callReal(real, arguments...);
    if (runningFunction == nullptr) {
        const int errorNumber = errno;
        note(Call{site.name, real.library, handle != nullptr ? *handle : noHandle, status});
        errno = errorNumber;
    }
    return status;
}

void reportEvent(Event::Type type, const Call& call) {
    const Event event = LockedSingleton<PlanRegistry>()->eventFor(type, call);
    onEvent(call, event);
}

void noteFailure(const Call& call) {
    if (call.status != 0) {
        reportEvent(Event::Type::failure, call);
    }
}

/// Returns a note for `relay` that changes the plan if the call succeeded.
template <class Change> auto changing(Change change) {
    return [change](const Call& call) {
        noteFailure(call);
        if (call.status == 0) {
            const LockedSingleton<PlanRegistry> registry;
            Plan& plan = registry->planOf(call);
            change(plan);
            ++plan.uses;
        }
    };
}

/// The same for a change that no case can describe.
template <class Change> auto indescribable(Change change) {
    return [change](const Call& call) {
        changing(change)(call);
        if (call.status == 0) {
            reportEvent(Event::Type::indescribable, call);
        }
    };
}

void addCallback(Plan& plan) { plan.hasCallback = true; }
void spreadOverProcesses(Plan& plan) { plan.distribution = Distribution::severalProcesses; }

void notePlanning(const Call& call, const PlanRequest& request) {
    Event event = LockedSingleton<PlanRegistry>()->eventFor(Event::Type::failure, call);
    event.plan = request;
    std::memcpy(event.plan.call, event.call, sizeof event.call);
    if (call.status != 0) {
        return onEvent(call, event);
    }
    const std::shared_ptr<void> state = onPlanned();
    const LockedSingleton<PlanRegistry> registry;
    Plan& plan = registry->planOf(call);
    plan.created = true;
    plan.request = event.plan;
    plan.state = state;
}

template <class... Arguments>
int plan(Site site, const int* handle, const PlanRequest& request, Arguments... arguments) {
    return relay(
        site, handle, [&](const Call& call) { notePlanning(call, request); }, arguments...);
}

template <class... Direction> int execute(Site site, void* in, void* out, Direction... direction) {
    const int handle = site.handle;
    const RealFunction real = realFunctionAt(site);
    if (runningFunction != nullptr) {
        return callReal(real, handle, in, out, direction...);
    }
    [[maybe_unused]] constexpr int inverse = 1;
    int errorNumber = errno;
    int status = 0;
    const Execution execution = LockedSingleton<PlanRegistry>()->beginExecution(
        {site.name, real.library, handle, 0}, in, out, ((direction == inverse) || ...));
    const auto perform = [&] {
        errno = errorNumber;
        status = callReal(real, handle, in, out, direction...);
        errorNumber = errno;
        return ExecResult{status, LockedSingleton<PlanRegistry>()->wasUsedDuring(execution)};
    };
    onExecution(execution, std::ref(perform));
    errno = errorNumber;
    return status;
}

struct Types {
    std::int64_t in;
    std::int64_t out;
};

Types typesOf(int cufftType) {
    static constexpr std::pair<int, Types> known[] = {{0x29, {c32, c32}}, {0x2a, {r32, c32}}, {0x2c, {c32, r32}},
                                                      {0x69, {c64, c64}}, {0x6a, {r64, c64}}, {0x6c, {c64, r64}}};
    const auto* found = std::find_if(std::begin(known), std::end(known), [&](auto& k) { return k.first == cufftType; });
    return found != std::end(known) ? found->second : Types{-1, -1};
}

template <class N> SideRequest sideOf(std::int64_t type, int rank, const N* embed, N stride, N dist) {
    SideRequest side{type, embed != nullptr, {}, stride, dist};
    std::copy_n(embed, embed != nullptr && rank <= 3 ? std::max(rank, 0) : 0, side.embed);
    return side;
}

template <class N>
PlanRequest many(int rank, const N* n, const N* inembed, N istride, N idist, const N* onembed, N ostride, N odist,
                 Types types, N batch) {
    PlanRequest request{{},
                        rank,
                        {},
                        batch,
                        sideOf(types.in, rank, inembed, istride, idist),
                        sideOf(types.out, rank, onembed, ostride, odist)};
    std::copy_n(n, n != nullptr && rank <= 3 ? std::max(rank, 0) : 0, request.n);
    return request;
}

PlanRequest simple(std::initializer_list<int> n, int type, int batch = 1) {
    return many<int>(static_cast<int>(n.size()), n.begin(), nullptr, 1, 0, nullptr, 1, 0, typesOf(type), batch);
}

/// One axis of a plan in FFTW's guru interface.
struct GuruAxis {
    long long n;
    long long inStride;
    long long outStride;
};

/// Returns the embeds and the stride that give these strides, or nothing if none do.
std::optional<SideRequest> guruSide(std::int64_t type, int rank, const GuruAxis* axes, GuruAxis batch,
                                    long long GuruAxis::*stride) {
    SideRequest side{type, 1, {axes[0].n}, axes[rank - 1].*stride, batch.*stride};
    for (int i = 1; i < rank; ++i) {
        if (axes[i].*stride <= 0 || axes[i - 1].*stride % axes[i].*stride != 0) {
            return std::nullopt;
        }
        side.embed[i] = axes[i - 1].*stride / axes[i].*stride;
    }
    return side;
}

/// Returns the same plan as cufftPlanMany would be given it. Its rank is zero if there is none.
PlanRequest guru(int rank, const GuruAxis* axes, int batchRank, const GuruAxis* batchAxes, Types types) {
    if (rank < 1 || rank > 3 || axes == nullptr || (batchRank > 0 && batchAxes == nullptr)) {
        return {};
    }
    // Several batch axes are one, if each starts where the next ends.
    GuruAxis batch{1, 1, 1};
    for (int i = batchRank - 1; i >= 0; --i) {
        const GuruAxis& axis = batchAxes[i];
        if (batch.n == 1) {
            batch = axis;
        } else if (axis.n == 1 ||
                   (axis.inStride == batch.n * batch.inStride && axis.outStride == batch.n * batch.outStride)) {
            batch.n *= axis.n;
        } else {
            return {};
        }
    }
    const auto in = guruSide(types.in, rank, axes, batch, &GuruAxis::inStride);
    const auto out = guruSide(types.out, rank, axes, batch, &GuruAxis::outStride);
    PlanRequest request = in && out ? PlanRequest{{}, rank, {}, batch.n, *in, *out} : PlanRequest();
    std::transform(axes, axes + rank, request.n, [](const GuruAxis& axis) { return axis.n; });
    return request;
}

} // namespace

INTERPOSER cufftPlan1d(int* p, int nx, int type, int batch) {
    return plan(HERE(noHandle), p, simple({nx}, type, batch), p, nx, type, batch);
}
INTERPOSER cufftPlan2d(int* p, int nx, int ny, int type) {
    return plan(HERE(noHandle), p, simple({nx, ny}, type), p, nx, ny, type);
}
INTERPOSER cufftPlan3d(int* p, int nx, int ny, int nz, int type) {
    return plan(HERE(noHandle), p, simple({nx, ny, nz}, type), p, nx, ny, nz, type);
}
INTERPOSER cufftMakePlan1d(int p, int nx, int type, int batch, void* size) {
    return plan(HERE(p), &p, simple({nx}, type, batch), p, nx, type, batch, size);
}
INTERPOSER cufftMakePlan2d(int p, int nx, int ny, int type, void* size) {
    return plan(HERE(p), &p, simple({nx, ny}, type), p, nx, ny, type, size);
}
INTERPOSER cufftMakePlan3d(int p, int nx, int ny, int nz, int type, void* size) {
    return plan(HERE(p), &p, simple({nx, ny, nz}, type), p, nx, ny, nz, type, size);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define MANY_PARAMETERS(N) int rank, N *n, N *inembed, N istride, N idist, N *onembed, N ostride, N odist
#define MANY rank, n, inembed, istride, idist, onembed, ostride, odist

INTERPOSER cufftPlanMany(int* p, MANY_PARAMETERS(int), int type, int batch) {
    return plan(HERE(noHandle), p, many(MANY, typesOf(type), batch), p, MANY, type, batch);
}
INTERPOSER cufftMakePlanMany(int p, MANY_PARAMETERS(int), int type, int batch, void* size) {
    return plan(HERE(p), &p, many(MANY, typesOf(type), batch), p, MANY, type, batch, size);
}
INTERPOSER cufftMakePlanMany64(int p, MANY_PARAMETERS(long long), int type, long long batch, void* size) {
    return plan(HERE(p), &p, many(MANY, typesOf(type), batch), p, MANY, type, batch, size);
}
INTERPOSER cufftXtMakePlanMany(int p, int rank, long long* n, long long* inembed, long long istride, long long idist,
                               int inType, long long* onembed, long long ostride, long long odist, int outType,
                               long long batch, void* size, int executionType) {
    return plan(HERE(p), &p, many(MANY, {inType, outType}, batch), p, rank, n, inembed, istride, idist, inType, onembed,
                ostride, odist, outType, batch, size, executionType);
}
// cuFFTW plans with this. It is exported, and no header declares it.
INTERPOSER cufftXtMakePlanGuru64(int p, int rank, const GuruAxis* axes, int batchRank, const GuruAxis* batchAxes,
                                 int inType, int outType, int executionType, void* size, Word flags) {
    return plan(HERE(p), &p, guru(rank, axes, batchRank, batchAxes, {inType, outType}), p, rank, axes, batchRank,
                batchAxes, inType, outType, executionType, size, flags);
}

INTERPOSER cufftExecC2C(int p, void* in, void* out, int direction) { return execute(HERE(p), in, out, direction); }
INTERPOSER cufftExecZ2Z(int p, void* in, void* out, int direction) { return execute(HERE(p), in, out, direction); }
INTERPOSER cufftXtExec(int p, void* in, void* out, int direction) { return execute(HERE(p), in, out, direction); }
INTERPOSER cufftExecR2C(int p, void* in, void* out) { return execute(HERE(p), in, out); }
INTERPOSER cufftExecC2R(int p, void* in, void* out) { return execute(HERE(p), in, out); }
INTERPOSER cufftExecD2Z(int p, void* in, void* out) { return execute(HERE(p), in, out); }
INTERPOSER cufftExecZ2D(int p, void* in, void* out) { return execute(HERE(p), in, out); }

#define ON_DESCRIPTORS(name)                                                                                           \
    INTERPOSER name(int p, void* in, void* out, int direction) { return execute(HERE(p), in, out, direction); }

ON_DESCRIPTORS(cufftXtExecDescriptor)
ON_DESCRIPTORS(cufftXtExecDescriptorC2C)
ON_DESCRIPTORS(cufftXtExecDescriptorZ2Z)
ON_DESCRIPTORS(cufftXtExecDescriptorR2C)
ON_DESCRIPTORS(cufftXtExecDescriptorC2R)
ON_DESCRIPTORS(cufftXtExecDescriptorD2Z)
ON_DESCRIPTORS(cufftXtExecDescriptorZ2D)

INTERPOSER cufftCreate(int* p) {
    return relay(HERE(noHandle), p, changing([](Plan& plan) { plan = {plan.library, true}; }), p);
}
INTERPOSER cufftDestroy(int p) {
    const Site site = HERE(p);
    const RealFunction real = realFunctionAt(site);
    // The plan is forgotten first, since another thread may be given the handle at once.
    if (const Call call{site.name, real.library, p, 0}; runningFunction == nullptr) {
        const std::optional<Event> replanning = LockedSingleton<PlanRegistry>()->destroy(call);
        if (replanning) {
            onEvent(call, *replanning);
        }
    }
    overrideNextLookup(real);
    return relay(site, &p, noteFailure, p);
}
INTERPOSER cufftSetStream(int p, void* stream) {
    return relay(HERE(p), &p, changing([&](Plan& plan) { plan.stream = stream; }), p, stream);
}
INTERPOSER cufftSetWorkArea(int p, void* area) {
    return relay(HERE(p), &p, changing([&](Plan& plan) { plan.workArea = area; }), p, area);
}
INTERPOSER cufftXtSetGPUs(int p, int count, int* devices) {
    const auto spread = [&](Plan& plan) {
        plan.distribution = Distribution::severalGpus;
        plan.gpus = count;
    };
    return relay(HERE(p), &p, changing(spread), p, count, devices);
}

// The arguments of these calls do not matter, apart from the handle. It comes first, except in the estimates.
#define PASS_ON(name, note)                                                                                            \
    INTERPOSER name(ANY_PARAMETERS) {                                                                                  \
        const int handle = std::strstr(#name, "Estimate") == nullptr ? static_cast<int>(a) : noHandle;                 \
        return relay(HERE(handle), &handle, note, ANY_ARGUMENTS);                                                      \
    }

PASS_ON(cufftXtSetCallback, indescribable(addCallback))
PASS_ON(cufftXtSetJITCallback, indescribable(addCallback))
// This is its name in cuFFT 11.
PASS_ON(__cufftXtSetJITCallback_12_7, indescribable(addCallback))
PASS_ON(cufftMpAttachComm, indescribable(spreadOverProcesses))
PASS_ON(cufftMpMakePlan2d, indescribable(spreadOverProcesses))
PASS_ON(cufftMpMakePlan3d, indescribable(spreadOverProcesses))
PASS_ON(cufftMpMakePlanDecomposition, indescribable(spreadOverProcesses))
PASS_ON(cufftXtSetDistribution, indescribable(spreadOverProcesses))
PASS_ON(cufftXtSetSubformatDefault, indescribable(spreadOverProcesses))
PASS_ON(cufftSetAutoAllocation, noteFailure)
PASS_ON(cufftXtSetWorkAreaPolicy, noteFailure)
PASS_ON(cufftGetSize, noteFailure)
PASS_ON(cufftGetSize1d, noteFailure)
PASS_ON(cufftGetSize2d, noteFailure)
PASS_ON(cufftGetSize3d, noteFailure)
PASS_ON(cufftGetSizeMany, noteFailure)
PASS_ON(cufftGetSizeMany64, noteFailure)
PASS_ON(cufftXtGetSizeMany, noteFailure)
PASS_ON(cufftEstimate1d, noteFailure)
PASS_ON(cufftEstimate2d, noteFailure)
PASS_ON(cufftEstimate3d, noteFailure)
PASS_ON(cufftEstimateMany, noteFailure)

} // namespace fftcheck::shim
