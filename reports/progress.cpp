#include "reports/progress.hpp"

#include <unistd.h>

namespace fftcheck::reports {
namespace {
constexpr const char* clearLine = "\r\033[K";
}

Progress::Progress() {
    const char* terminal = std::getenv("TERM");
    _terminal = isatty(STDERR_FILENO) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

Progress::~Progress() {
    if (_terminal) {
        std::fputs(clearLine, stderr);
    }
}

void Progress::onStage(const std::string& backend, const std::string& stage, std::size_t planned) {
    if (backend != _backend) {
        _done = _failed = 0;
    }
    _backend = backend;
    _stage = stage;
    _planned = planned;
    show();
}

void Progress::onResult(const Result& result) {
    ++_done;
    _failed += isFailure(result.status) ? 1 : 0;
    if (_sinceShown.seconds() > (_terminal ? 0.1 : 10)) {
        show();
    }
}

void Progress::show() {
    const std::string line = fmt::format("[{:4.0f} s] {}: {}, {}/{} done, {} failed", _sinceStart.seconds(), _backend,
                                         _stage, _done, std::max(_done, _planned), _failed);
    std::fputs((_terminal ? clearLine + printable(line) : printable(line) + "\n").c_str(), stderr);
    _sinceShown = {};
}

} // namespace fftcheck::reports
