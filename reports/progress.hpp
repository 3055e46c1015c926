#pragma once

#include "core/results/observer.hpp"
#include "core/support/stopwatch.hpp"

namespace fftcheck::reports {

/// Shows a run's progress on stderr. It redraws one line on a terminal, and elsewhere prints a plain line now and then.
class Progress final : public Observer {
public:
    Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() override;

    void onStage(const std::string& backend, const std::string& stage, std::size_t planned) override;
    void onResult(const Result& result) override;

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

} // namespace fftcheck::reports
