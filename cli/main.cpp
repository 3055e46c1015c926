#include "cli/arguments.hpp"

#include <cstdio>

int main(int argc, char** argv) {
    using fftcheck::ExitStatus;
    try {
        const auto arguments = fftcheck::parseArguments({argv + 1, argv + argc});
        return static_cast<int>(arguments.command == nullptr ? ExitStatus::conforms : arguments.command(arguments));
    } catch (const fftcheck::BadInput& error) {
        std::fprintf(stderr, "fftcheck: %s\n", error.what());
        return static_cast<int>(ExitStatus::badInput);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "fftcheck: could not check: %s\n", error.what());
        return static_cast<int>(ExitStatus::couldNotCheck);
    }
}
