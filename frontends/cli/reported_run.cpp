#include "frontends/cli/reported_run.hpp"

#include "frontends/cli/settings.hpp"
#include "reports/folder.hpp"
#include "reports/formats/json_report.hpp"
#include "reports/formats/terminal.hpp"
#include "reports/progress.hpp"
#include "runner/host/interruption.hpp"
#include "runner/host/paths.hpp"
#include "runner/journal/journal.hpp"
#include "runner/run.hpp"

#include <iostream>

namespace fftcheck::cli {
namespace {

class ReportFolder {
public:
    ReportFolder(const std::string& chosen, bool resume)
        : _path(chosen.empty() ? "fftcheck-report" : chosen), _resume(resume) {
        if (chosen.empty() && !runner::whyNotWritable(_path).empty()) {
            _path = runner::cacheFolder() / "report";
        }
        try {
            open();
        } catch (const runner::FolderLock::InUse&) {
            if (!chosen.empty() || resume) {
                throw;
            }
            _path += fmt::format("-{}", getpid());
            open();
        }
    }

    runner::Journal& journal() { return *_journal; }
    const std::filesystem::path& path() const { return _path; }

private:
    void open() {
        ensureWritableFolder(_path, "--out");
        _journal.emplace(_path, _resume);
        if (!_resume) {
            // An earlier run's verdict must not stand for this one if this one is killed.
            reports::removeReportFiles(_path);
        }
    }

    std::filesystem::path _path;
    bool _resume;
    std::optional<runner::Journal> _journal;
};

} // namespace

std::string repeatOptionsOf(const Arguments& a) {

    std::string text = a.exclusive ? " --exclusive" : "";
    const auto add = [&](const char* name, const std::string& value) {
        text += value.empty() ? "" : fmt::format(" --{} {}", name, shellWord(value));
    };
    add("device", a.device);
    add("cufft", a.cufft);
    add("libraries", a.cufft.empty() ? "" : a.libraries);
    add("timeout", a.timeout ? fmt::format("{:g}", *a.timeout) : "");
    for (const auto& folder : a.fixtures) {
        add("fixtures", folder);
    }
    return text;
}

Report runAndReport(const Arguments& arguments, const runner::RunOptions& options,
                    const std::function<std::string(const Report&)>& body) {
    ReportFolder folder(arguments.out, arguments.resume);
    runner::catchInterruptions();
    Report report;
    {
        reports::Progress progress;
        report = runner::runConformance(options, folder.journal(), progress);
    }
    report.repeatOptions = repeatOptionsOf(arguments);

    reports::writeReportFiles(report, folder.path());
    if (arguments.json) {
        reports::writeJsonReport(report, std::cout);
        return report;
    }
    const std::string tier = options.tier ? fmt::format("{} tier, seed {}, ", nameOf(*options.tier), options.seed) : "";
    const std::string details =
        fmt::format("fftcheck {}: {}{}; report in {}\n{}", textFact(report.environment, "fftcheck"), tier,
                    secondsText(report.seconds), (folder.path() / "report.json").string(), body(report));
    printText(reports::summaryText(report, details, arguments.verbose));
    return report;
}

} // namespace fftcheck::cli
