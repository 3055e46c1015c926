#include "cli/reported_run.hpp"

#include "core/text_file.hpp"
#include "reports/json_report.hpp"
#include "reports/progress.hpp"
#include "reports/terminal.hpp"
#include "runner/interruption.hpp"
#include "runner/journal.hpp"
#include "runner/paths.hpp"
#include "runner/run.hpp"

#include <iostream>

namespace fftcheck {
namespace {

class ReportFolder {
public:
    explicit ReportFolder(const std::string& chosen) : _path(chosen.empty() ? "fftcheck-report" : chosen) {
        if (chosen.empty() && !whyNotWritable(_path).empty()) {
            _path = cacheFolder() / "report";
        }
        try {
            open();
        } catch (const Journal::InUse&) {
            if (!chosen.empty()) {
                throw;
            }
            _path += fmt::format("-{}", getpid());
            open();
        }
    }

    Journal& journal() { return *_journal; }
    std::filesystem::path reportFile() const { return _path / "report.json"; }

private:
    void open() {
        if (const auto why = whyNotWritable(_path); !why.empty()) {
            throw BadInput(fmt::format("bad --out '{}': {}; expected a writable folder", _path.string(), why));
        }
        _journal.emplace(_path);
        // An earlier run's verdict must not stand for this one if this one is killed.
        std::filesystem::remove(reportFile());
    }

    std::filesystem::path _path;
    std::optional<Journal> _journal;
};

class JournalAndProgress final : public Observer {
public:
    explicit JournalAndProgress(Journal& journal) : _journal(journal) {}

    void onStage(const std::string& backend, const std::string& stage, std::size_t planned) override {
        _progress.stage(backend, stage, planned);
    }
    void onResult(const Result& result) override {
        _journal.append(result);
        _progress.count(result);
    }

private:
    Journal& _journal;
    Progress _progress;
};

std::string repeatOptionsOf(const Arguments& a) {
    std::string text = a.exclusive ? " --exclusive" : "";
    const auto add = [&](const char* name, const std::string& value) {
        text += value.empty() ? "" : fmt::format(" --{} {}", name, shellWord(value));
    };
    add("device", a.device);
    add("cufft", a.cufft);
    add("timeout", a.timeout);
    for (const auto& folder : a.fixtures) {
        add("fixtures", folder);
    }
    return text;
}

} // namespace

Report runAndReport(const Arguments& arguments, const RunOptions& options,
                    const std::function<std::string(const Report&)>& body) {
    ReportFolder folder(arguments.out);
    catchInterruptions();
    Report report;
    {
        JournalAndProgress observer(folder.journal());
        report = runConformance(options, observer);
    }
    report.repeatOptions = repeatOptionsOf(arguments);

    const auto write = [&](std::ostream& out) { writeJsonReport(report, out); };
    writeWholeFile(folder.reportFile(), write);
    if (arguments.json) {
        write(std::cout);
        return report;
    }
    const std::string tier = options.tier ? fmt::format("{} tier, seed {}, ", nameOf(*options.tier), options.seed) : "";
    const std::string text = body(report);
    std::cout << fmt::format("fftcheck {}: {}{}; report in {}\n{}{}{}", textFact(report.environment, "fftcheck"), tier,
                             secondsText(report.seconds), folder.reportFile().string(), text, text.empty() ? "" : "\n",
                             findingsText(report))
              << std::flush;
    return report;
}

} // namespace fftcheck
