#pragma once

#include <pthread.h>

#include <cstddef>
#include <mutex>
#include <new>

namespace fftcheck::shim {

/// Overload this for a state that a forked child must not inherit unchanged.
template <class State> void adaptToChild(State& /*state*/) {}

/// Holds the lock on the process's one `State` for as long as it lives. The state is never destroyed, since the
/// program's destructors may call cuFFT, and a forked child finds it unlocked.
template <class State> class LockedSingleton {
public:
    State* operator->() const { return &guarded().state; }

private:
    struct Guarded {
        Guarded() {
            const auto inChild = [] {
                adaptToChild(guarded().state);
                guarded().mutex.unlock();
            };
            pthread_atfork([] { guarded().mutex.lock(); }, [] { guarded().mutex.unlock(); }, inChild);
        }
        std::mutex mutex;
        State state;
    };
    static Guarded& guarded() {
        alignas(Guarded) static std::byte storage[sizeof(Guarded)];
        static auto* const kept = new (storage) Guarded;
        return *kept;
    }

    std::lock_guard<std::mutex> _lock{guarded().mutex};
};

} // namespace fftcheck::shim
