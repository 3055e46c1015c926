#pragma once

#include <pthread.h>

#include <mutex>

namespace fftcheck::preload {

/// An object of this class holds the lock on the process's one `State` for as long as it lives. The state outlasts the
/// program's own destructors, which may call cuFFT, and a child that is forked meanwhile finds it unlocked.
template <class State> class Shared {
public:
    State* operator->() const { return &guarded().state; }

private:
    struct Guarded {
        Guarded() {
            const auto unlock = [] { guarded().mutex.unlock(); };
            pthread_atfork([] { guarded().mutex.lock(); }, unlock, unlock);
        }
        std::mutex mutex;
        State state;
    };
    static Guarded& guarded() {
        static auto* const kept = new Guarded;
        return *kept;
    }

    std::lock_guard<std::mutex> _lock{guarded().mutex};
};

} // namespace fftcheck::preload
