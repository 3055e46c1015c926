#pragma once

#include "core/result.hpp"
#include "core/stopwatch.hpp"

namespace fftcheck {

/// Progress on stderr: one line redrawn on a terminal, and a plain line now and then elsewhere.
class Progress {
public:
    Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void stage(const std::string& backend, const std::string& stage, std::size_t planned);
    void count(const Result& result);

private:
    void show();

    bool _terminal;
    std::string _backend;
    std::string _stage;
    std::size_t _planned = 0;
    std::size_t _done = 0;
    std::size_t _failed = 0;
    Stopwatch _sinceStart;
    Stopwatch _sinceShown;
};

} // namespace fftcheck
