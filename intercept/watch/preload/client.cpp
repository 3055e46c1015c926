#include "intercept/watch/preload/client.hpp"

#include "intercept/shim/preload/fork_safe_singleton.hpp"
#include "intercept/shim/preload/session_client.hpp"
#include "intercept/shim/preload/symbol_lookup.hpp"
#include "intercept/watch/preload/by_bytes.hpp"
#include "intercept/watch/preload/call_stack.hpp"
#include "intercept/watch/preload/driver_api.hpp"

#include <sys/mman.h>

#include <unordered_map>

namespace fftcheck::watch {
namespace {

struct EventKey {
    const std::string* stack;
    const void* library;
    shim::Event event;
};

/// What fftcheck gives a process that joins the session.
struct Membership {
    Settings settings;
    SharedCounters* counters = nullptr;
};

struct ClientState {
    Membership membership;
    std::unordered_map<EventKey, const EventHandle*, ByBytes, ByBytes> handles;
};

/// A forked child joins by itself, and so gets a seed of its own.
void adaptToChild(ClientState& state) { state = {}; }

Rank rankOfThisProcess() {
    // torchrun may be started by srun, and mpirun under Slurm, so the innermost launcher comes first.
    for (const auto& [rank, count] : {std::pair{"RANK", "WORLD_SIZE"},
                                      {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                      {"PMI_RANK", "PMI_SIZE"},
                                      {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}) {
        const auto numberIn = [](const char* variable) {
            const char* text = std::getenv(variable);
            char* end = nullptr;
            const Index number = text != nullptr ? std::strtol(text, &end, 10) : -1;
            return end != text && *end == '\0' && number >= 0 && number < 1 << 24 ? number : -1;
        };
        if (numberIn(rank) >= 0) {
            return {numberIn(rank), numberIn(count)};
        }
    }
    return {};
}

/// The counters are null if fftcheck cannot be reached.
Membership joinSession() {
    Membership joined = shim::LockedSingleton<ClientState>()->membership;
    if (joined.counters != nullptr) {
        return joined;
    }
    shim::sendRequest([&](shim::Connection& connection) {
        connection.send(MessageType::join, Index{getpid()}, rankOfThisProcess());
        joined.settings = connection.receive<Settings>();
        void* mapped = mmap(nullptr, sizeof(SharedCounters), PROT_READ | PROT_WRITE, MAP_SHARED,
                            connection.receiveDescriptor().get(), 0);
        if (mapped == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr)
            throw std::bad_alloc();
        }
        joined.counters = static_cast<SharedCounters*>(mapped);
    });
    // Another thread may have joined meanwhile.
    const shim::LockedSingleton<ClientState> state;
    return state->membership = state->membership.counters != nullptr ? state->membership : joined;
}

void sendHeader(shim::Connection& connection, MessageType type, Occurrence occurrence) {
    occurrence.seconds = occurrence.seconds > 0 ? occurrence.seconds : shim::monotonicSeconds();
    occurrence.process = getpid();
    connection.send(type, occurrence);
}

std::string versionOfCufft(const shim::Call& call) {
    std::string version;
    for (int part = 0, number = 0; part < 3 && askCufft(call, "cufftGetProperty", part, &number); ++part) {
        version += (part > 0 ? "." : "") + std::to_string(number);
    }
    return version;
}

std::string pathsOfLoadedCuffts() {
    std::string paths;
    for (const auto& path : shim::loadedCuffts()) {
        paths += resolvedPath(path.c_str()) + "\n";
    }
    return paths;
}

} // namespace

bool askCufft(const shim::Call& call, const char* function, int argument, void* answer) {
    void* address = shim::lookIn(shim::objectAt(call.library).dli_fname, function);
    dlerror();
    return address != nullptr && reinterpret_cast<int (*)(int, void*)>(address)(argument, answer) == 0;
}

const EventHandle* EventHandle::of(const shim::Call& call, const shim::Event& event) {
    const EventKey key{&currentCallStack(), call.library, event};
    if (const EventHandle* known = shim::LockedSingleton<ClientState>()->handles[key]) {
        return known;
    }
    const Membership membership = joinSession();
    auto handle = std::make_unique<EventHandle>();
    const auto exchange = [&](shim::Connection& connection) {
        sendHeader(connection, MessageType::event, {1});
        connection.send(*key.stack, event, currentGpuState(), resolvedPath(shim::objectAt(call.library).dli_fname),
                        versionOfCufft(call), pathsOfLoadedCuffts());
        handle->_index = connection.receive<Index>();
        handle->_checksumPlan = connection.receive<ChecksumPlan>();
    };
    if (membership.counters == nullptr || !shim::sendRequest(exchange)) {
        return nullptr;
    }
    // Until it has been measured, a check is taken to read at 1 TB/s.
    handle->gpuSeconds = 1e-12 * static_cast<double>(handle->_checksumPlan.in.bytes + handle->_checksumPlan.out.bytes);
    handle->_settings = membership.settings;
    handle->_counters = &membership.counters->events[handle->_index];
    const shim::LockedSingleton<ClientState> state;
    const EventHandle*& kept = state->handles[key];
    return kept = kept != nullptr ? kept : handle.release();
}

std::uint32_t EventHandle::wantedMismatches() const {
    std::uint32_t all = 0;
    for (const CheckStatus status : checksums::mismatches) {
        all |= bitOf(status);
    }
    return all & ~_counters->explainedMismatches;
}

void EventHandle::report(Outcome outcome, Occurrence occurrence, const std::string& details, Index count) const {
    if ((*_counters)[outcome].fetch_add(count) == 0) {
        shim::sendRequest([&](shim::Connection& connection) {
            sendHeader(connection, MessageType::outcome, occurrence);
            connection.send(_index, outcome, details);
        });
    }
}

void EventHandle::sendBuffers(Occurrence occurrence, const checksums::SavedBuffers& saved) const {
    const auto* start = reinterpret_cast<const std::byte*>(&saved);
    count(Outcome::buffersSent, 1); // If they never arrive, the mismatch counts as unconfirmed.
    shim::sendRequest([&](shim::Connection& connection) {
        sendHeader(connection, MessageType::buffers, occurrence);
        connection.send(_index, saved);
        connection.sendBytes(start + sizeof saved, _checksumPlan.in.bytes);
        connection.sendBytes(start + checksums::SavedBuffers::outputOffset(_checksumPlan.in.bytes),
                             _checksumPlan.out.bytes);
    });
}

std::vector<std::byte> EventHandle::fetchWeights() const {
    std::vector<std::byte> weights;
    const bool received = shim::sendRequest([&](shim::Connection& connection) {
        connection.send(MessageType::weights, _index, *_settings.seed);
        weights.resize(_checksumPlan.weightBytes);
        connection.receiveBytes(weights.data(), weights.size());
    });
    if (!received) {
        throw std::runtime_error("The weights did not arrive.");
    }
    return weights;
}

} // namespace fftcheck::watch
