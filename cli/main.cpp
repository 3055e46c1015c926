#include "cli/arguments.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace {

/// Otherwise the journal or a worker's socket would take a closed one's number, and receive our progress lines.
void openStandardStreams() {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDWR);
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    using fftcheck::ExitStatus;
    openStandardStreams();
    try {
        const auto arguments = fftcheck::parseArguments({argv + 1, argv + argc});
        const ExitStatus status = arguments.command == nullptr ? ExitStatus::conforms : arguments.command(arguments);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            throw std::runtime_error("standard output cannot be written");
        }
        return static_cast<int>(status);
    } catch (const fftcheck::BadInput& error) {
        std::fprintf(stderr, "fftcheck: %s\n", error.what());
        return static_cast<int>(ExitStatus::badInput);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "fftcheck: could not check: %s\n", error.what());
        return static_cast<int>(ExitStatus::couldNotCheck);
    }
}
