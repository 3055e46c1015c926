#pragma once

#include "runner/host/file_descriptor.hpp"
#include "runner/pool/protocol.hpp"
#include "runner/schedule/chosen_backends.hpp"

namespace fftcheck::runner {

/// The parent's hold on one worker. The worker dies with this object, and with the parent.
class WorkerProcess {
public:
    WorkerProcess(const ChosenBackend& backend, const WorkerOptions& options);
    ~WorkerProcess() { stop(); }

    int socket() const { return _socket->get(); }
    /// The pipe that its stdout and stderr go to, or -1 once that has closed.
    int output() const { return _output ? _output->get() : -1; }
    /// Empties the pipe, and keeps only the end of what the worker has printed.
    void readOutput();
    /// Whether it has ended. Its socket does not tell, if a child that it forked still holds that.
    bool hasEnded() const;
    LineChannel& channel() { return *_channel; }
    /// Kills it without waiting, so that many can be torn down at once.
    void signalStop() const;

    struct Ending {
        /// By a signal from outside, which is how the kernel or a scheduler ends a process that takes too much.
        bool killed;
        /// With the last thing that it printed.
        std::string description;
    };
    /// Ends it if it still runs, and says how it ended.
    Ending stop();

private:
    std::optional<FileDescriptor> _output;
    std::string _lastPrinted;
    std::optional<FileDescriptor> _socket;
    std::optional<LineChannel> _channel;
    pid_t _pid = 0;
};

} // namespace fftcheck::runner
