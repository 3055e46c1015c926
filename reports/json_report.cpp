#include "reports/json_report.hpp"

#include "core/json.hpp"
#include "reports/tally.hpp"

#include <nlohmann/json.hpp>

namespace fftcheck {
namespace {

template <class Enum> Json countsOf(std::map<Enum, std::size_t> counts) {
    Json json;
    for (const auto& name : namesOf(Enum{})) {
        json[name] = counts[*findNamed<Enum>(name)];
    }
    return json;
}

Json environmentOf(const Report& report) {
    Json environment = factsToJson(report.environment);
    for (const BackendRecord& backend : report.backends) {
        Json& entry = environment["backends"][backend.name] = factsToJson(backend.facts);
        if (!backend.unavailable.empty()) {
            entry["unavailable"] = backend.unavailable;
        }
    }
    return environment;
}

Json coverageOf(const Report& report) {
    Json coverage = Json::object();
    for (const BackendRecord& backend : report.backends) {
        const Tally tally = tallyOf(report, backend.name);
        coverage[backend.name] = {{"planned", backend.planned},
                                  {"cases", tally.cases},
                                  {"summary", countsOf(tally.statuses)},
                                  {"size_classes", countsOf(tally.sizeClasses)}};
    }
    return coverage;
}

} // namespace

void writeJsonReport(const Report& report, std::ostream& out) {
    std::map<Status, std::size_t> statuses;
    for (const Result& result : report.results) {
        ++statuses[result.status];
    }
    Json head{{"schema", reportSchema},
              {"verdict", report.verdict.line},
              {"exit_status", static_cast<int>(report.verdict.status)},
              {"complete", report.complete},
              {"gaps", report.verdict.gaps},
              {"seconds", report.seconds},
              {"environment", environmentOf(report)},
              {"summary", countsOf(statuses)},
              {"coverage", coverageOf(report)},
              {"fixtures", Json::array()}};
    for (const FixtureRecord& f : report.fixtures) {
        head["fixtures"].push_back(
            {{"id", f.id}, {"backend", f.backend}, {"verdict", f.verdict}, {"title", f.title}, {"fix", f.fix}});
    }
    // The results are streamed, since as one document they would take several times their size in memory.
    const std::string text = jsonText(head, 1);
    out << text.substr(0, text.rfind('\n')) << ",\n \"results\": [";
    const char* separator = "\n  ";
    for (const Result& result : report.results) {
        out << separator << resultToJson(result);
        separator = ",\n  ";
    }
    out << "\n ]\n}\n";
}

std::string environmentJson(const Report& report) { return jsonText(environmentOf(report), 1); }

} // namespace fftcheck
