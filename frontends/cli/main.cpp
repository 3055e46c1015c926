#include "frontends/cli/arguments.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace {

/// Opens /dev/null in place of any closed standard stream. Otherwise the journal or a worker's socket would take that
/// stream's number, and receive our progress lines.
void openStandardStreams() {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDWR);
        }
    }
}

/// Prints an error, cut short and made printable, since it may quote any amount of anyone's text.
void printError(const std::string& message) {
    constexpr std::size_t longest = 4000;
    std::fprintf(stderr, "fftcheck: %s\n", fftcheck::printable(fftcheck::excerpt(message, longest)).c_str());
}

} // namespace

int main(int argc, char** argv) {
    using fftcheck::ExitStatus;
    openStandardStreams();
    try {
        const auto arguments = fftcheck::cli::parseArguments({argv + 1, argv + argc});
        const ExitStatus status = arguments.command == nullptr ? ExitStatus::conforms : arguments.command(arguments);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            throw std::runtime_error("standard output cannot be written");
        }
        return static_cast<int>(status);
    } catch (const fftcheck::BadInput& error) {
        printError(error.what());
        return static_cast<int>(ExitStatus::badInput);
    } catch (const std::exception& error) {
        printError(std::string("could not check: ") + error.what());
        return static_cast<int>(ExitStatus::couldNotCheck);
    }
}
