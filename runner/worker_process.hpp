#pragma once

#include "runner/backends.hpp"
#include "runner/descriptor.hpp"
#include "runner/protocol.hpp"

namespace fftcheck {

/// The parent's hold on one worker. The worker dies with this object, and with the parent.
class WorkerProcess {
public:
    WorkerProcess(const BackendInfo& backend, const WorkerOptions& options);
    ~WorkerProcess() { stop(); }

    int socket() const { return _socket->get(); }
    LineChannel& channel() { return *_channel; }
    /// Kills it without waiting, so that many can be torn down at once.
    void signalStop() const;

    struct Ending {
        /// By SIGKILL from outside, which is how the kernel ends a process that is out of memory.
        bool killed;
        /// With the last thing that it printed.
        std::string description;
    };
    /// Ends it if it still runs, and says how it ended.
    Ending stop();

private:
    /// Its stdout and stderr.
    Descriptor _output;
    std::optional<Descriptor> _socket;
    std::optional<LineChannel> _channel;
    pid_t _pid = 0;
};

} // namespace fftcheck
