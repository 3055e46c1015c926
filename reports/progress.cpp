#include "reports/progress.hpp"

#include <unistd.h>

namespace fftcheck::reports {
namespace {
constexpr const char* clearLine = "\r\033[K";
}

ProgressLine::ProgressLine() {
    const char* terminal = std::getenv("TERM");
    _terminal = isatty(STDERR_FILENO) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

ProgressLine::~ProgressLine() {
    if (_terminal) {
        std::fputs(clearLine, stderr);
    }
}

void ProgressLine::show(const std::string& text) {
    const std::string line = printable(fmt::format("[{:4.0f} s] {}", _sinceStart.seconds(), text));
    std::fputs((_terminal ? clearLine + line : line + "\n").c_str(), stderr);
    _sinceShown = {};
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
    if (_line.isDue()) {
        show();
    }
}

void Progress::show() {
    _line.show(
        fmt::format("{}: {}, {}/{} done, {} failed", _backend, _stage, _done, std::max(_done, _planned), _failed));
}

} // namespace fftcheck::reports
