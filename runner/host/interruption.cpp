#include "runner/host/interruption.hpp"

#include <csignal>

namespace fftcheck::runner {
namespace {
volatile std::sig_atomic_t caught = 0;
}

void catchInterruptions() {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { caught = 1; };
    action.sa_flags = SA_RESETHAND;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() { return caught != 0; }

} // namespace fftcheck::runner
