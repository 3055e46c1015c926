#include "reports/tally.hpp"

#include "core/case_text.hpp"

#include <unordered_set>

namespace fftcheck {

Tally tallyOf(const Report& report, const std::string& backend) {
    Tally tally;
    std::unordered_set<std::string_view> seen;
    for (const Result& result : report.results) {
        if (!backend.empty() && result.backend != backend) {
            continue;
        }
        ++tally.statuses[result.status];
        if (wasChecked(result.status) && seen.insert(result.caseText).second) {
            ++tally.cases;
            ++tally.sizeClasses[sizeClassOf(parseCase(result.caseText).shape)];
        }
    }
    return tally;
}

std::vector<FailureGroup> groupFailures(const Report& report) {
    std::multimap<Index, const Result*> bySize;
    for (const Result& result : report.results) {
        if (isFailure(result.status)) {
            bySize.emplace(parseCase(result.caseText).elements(), &result);
        }
    }
    // Groups with no shrunk case come last: they are what shrinking had no time for.
    std::map<std::tuple<bool, std::string, Symptom, std::string>, FailureGroup> groups;
    for (const auto& entry : bySize) {
        const Result& r = *entry.second;
        groups[{r.shrunk.empty(), r.backend, r.findings.front().symptom, r.shrunk.empty() ? r.exampleOf : r.shrunk}]
            .members.push_back(&r);
    }
    std::vector<FailureGroup> ordered;
    ordered.reserve(groups.size());
    for (auto& group : groups) {
        ordered.push_back(std::move(group.second));
    }
    return ordered;
}

std::string repeatCommand(const Report& report, const Result& result) {
    const std::string backend = fmt::format("--backend {}{}", shellWord(result.backend), report.repeatOptions);
    if (result.property.find(':') != std::string::npos) {
        return fmt::format("fftcheck fixtures {} {}", result.exampleOf, backend);
    }
    return fmt::format("fftcheck case \"{}\" --only {} {}", result.shrunk.empty() ? result.caseText : result.shrunk,
                       result.property, backend);
}

} // namespace fftcheck
