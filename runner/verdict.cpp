#include "runner/verdict.hpp"

namespace fftcheck {
namespace {

constexpr double leastShareChecked = 0.9;

struct Coverage {
    std::size_t checked = 0;
    std::size_t unsupported = 0;
    std::string whyNot;
};

Coverage coverageOf(const Report& report, const std::string& backend) {
    Coverage coverage;
    for (const Result& result : report.results) {
        if (result.backend == backend) {
            coverage.checked += wasChecked(result.status) ? 1 : 0;
            coverage.unsupported += result.status == Status::unsupported ? 1 : 0;
            coverage.whyNot = coverage.whyNot.empty() && !wasChecked(result.status) ? result.note : coverage.whyNot;
        }
    }
    return coverage;
}

/// "cufft and opencv (the reason)", joining those that share one.
std::string withReasons(const std::vector<std::pair<std::string, std::string>>& unchecked) {
    Strings parts;
    for (auto first = unchecked.begin(); first != unchecked.end();) {
        Strings names;
        const std::string& reason = first->second;
        for (; first != unchecked.end() && first->second == reason; ++first) {
            names.push_back(first->first);
        }
        parts.push_back(fmt::format("{} ({})", join(names, " and "), reason));
    }
    return join(parts, ", ");
}

} // namespace

Verdict judge(const Report& report, Strings gaps) {
    Strings checked;
    std::vector<std::pair<std::string, std::string>> unchecked;
    bool gpuChecked = false;
    if (!report.complete) {
        gaps.emplace_back("the run did not finish");
    }
    for (const BackendRecord& backend : report.backends) {
        const Coverage coverage = coverageOf(report, backend.name);
        if (coverage.checked > 0) {
            const bool ours = textFact(backend.facts, "built_by") == "fftcheck";
            checked.push_back(backend.name + (ours ? " (an OpenCV that fftcheck built)" : ""));
            gpuChecked = gpuChecked || backend.facts.count("gpu") > 0;
        } else if (backend.unavailable.empty()) {
            unchecked.emplace_back(backend.name, !coverage.whyNot.empty() ? coverage.whyNot
                                                 : report.complete        ? "nothing to run on it"
                                                                          : "interrupted");
        } else {
            unchecked.emplace_back(backend.name, backend.unavailable);
        }
        const std::size_t possible = backend.planned - std::min(backend.planned, coverage.unsupported);
        if (!backend.unavailable.empty() && (backend.required || backend.planned > 0)) {
            gaps.push_back(fmt::format("{} cannot run: {}", backend.name, backend.unavailable));
        } else if (static_cast<double>(coverage.checked) < leastShareChecked * static_cast<double>(possible)) {
            gaps.push_back(
                fmt::format("{}: only {} of {} planned checks were made", backend.name, coverage.checked, possible));
        }
    }
    if (checked.empty() && gaps.empty()) {
        gaps.emplace_back(nothingChecked);
    }

    const auto failures = std::count_if(report.results.begin(), report.results.end(),
                                        [&](const Result& result) { return report.countsAsFailure(result); });
    Verdict verdict{ExitStatus::conforms, "CONFORMS.", gaps};
    if (failures > 0) {
        verdict = {ExitStatus::doesNotConform, fmt::format("DOES NOT CONFORM: {}.", counted(failures, "failure")),
                   gaps};
    } else if (!gaps.empty()) {
        verdict = {ExitStatus::couldNotCheck, "COULD NOT CHECK.", gaps};
    }
    verdict.line += gpuChecked ? "" : " No GPU was checked.";
    verdict.line += checked.empty() ? "" : fmt::format(" Checked: {}.", join(checked, ", "));
    verdict.line += unchecked.empty() ? "" : fmt::format(" Not checked: {}.", withReasons(unchecked));
    return verdict;
}

} // namespace fftcheck
