#pragma once

#include "core/facts.hpp"
#include "runner/job.hpp"

namespace fftcheck {

// Parent and worker exchange lines of JSON over a socket. The worker greets; then for each job that it is sent, it
// answers with a result for each check as soon as that is done, so that a crash is pinned on the right one.

constexpr int workerSocket = 3;

struct Greeting {
    Facts facts;
    /// Why the backend cannot run; empty when it can.
    std::string error;
};

std::string encodeGreeting(const Greeting& greeting);
Greeting decodeGreeting(const std::string& line);
/// Only the case and the checks travel.
std::string encodeJob(const Job& job);
Job decodeJob(const std::string& line);

/// One end of the socket. It does not own the descriptor.
class LineChannel {
public:
    explicit LineChannel(int socket) : _socket(socket) {}

    /// False if the other end is gone.
    bool send(const std::string& line) const;
    /// Waits for more bytes. False if the other end is gone.
    bool receive();
    /// The next whole line received, if there is one.
    std::optional<std::string> takeLine();

private:
    int _socket;
    std::string _received;
};

} // namespace fftcheck
