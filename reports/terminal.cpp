#include "reports/terminal.hpp"

#include "reports/table.hpp"
#include "reports/tally.hpp"

#include <set>

namespace fftcheck {
namespace {

constexpr std::size_t mostListed = 8;

std::string andMore(std::size_t count, const char* noun) {
    return count <= mostListed
               ? ""
               : fmt::format("... and {} in report.json\n", counted(count - mostListed, fmt::format("more {}", noun)));
}

/// What is not a pass and not a failure, each sort on one line.
std::string remarksText(const Report& report) {
    struct Sort {
        Result first;
        std::size_t count = 0;
    };
    std::map<std::tuple<Status, std::string, std::string>, Sort> sorts;
    const auto add = [&](const Result& r, const std::string& reason) {
        if (Sort& sort = sorts[{r.status, r.backend, reason}]; sort.count++ == 0) {
            sort.first = r;
        }
    };
    for (const Result& r : report.results) {
        if (r.status == Status::known || r.status == Status::warn) {
            add(r, r.fixture.empty() ? nameOf(r.findings.front().symptom) : r.fixture);
        } else if (r.status == Status::skipped) {
            add(r, r.note.substr(0, r.note.find(':')));
        }
    }
    std::vector<Strings> rows;
    for (const auto& sort : sorts) {
        const Result& first = sort.second.first;
        const auto fixture = std::find_if(report.fixtures.begin(), report.fixtures.end(),
                                          [&](const FixtureRecord& f) { return f.id == first.fixture; });
        const std::string what = fixture != report.fixtures.end()
                                     ? fmt::format("{}: {}", fixture->id, fixture->title)
                                     : fmt::format("{}: {}", first.caseText, first.message());
        rows.push_back({nameOf(first.status), first.backend, std::to_string(sort.second.count), what});
    }
    return tableText(rows);
}

std::string failureText(const Report& report, const FailureGroup& group) {
    const Result& result = group.example();
    std::set<std::string> cases;
    for (const Result* member : group.members) {
        cases.insert(member->caseText);
    }
    std::string heading = nameOf(result.status);
    std::transform(heading.begin(), heading.end(), heading.begin(), [](char c) { return std::toupper(c); });
    std::vector<Strings> rows;
    if (!result.shrunk.empty()) {
        rows.push_back({"smallest", result.shrunk});
    }
    if (cases.size() > 1) {
        rows.push_back(
            {"alike", counted(cases.size() - 1, "more case") + (result.shrunk.empty() ? ", not shrunk" : "")});
    }
    if (!result.layer.empty()) {
        rows.push_back({"at fault", result.layer});
    }
    rows.push_back({"repeat", repeatCommand(report, result)});
    return fmt::format("\n{} {} {}: {}\n{}\n{}", heading, result.backend, result.property, result.caseText,
                       wrapped(result.message(), "  "), tableText(rows, "  "));
}

} // namespace

std::string backendDescription(const Facts& facts) {
    std::string text = fmt::format("{} {}", textFact(facts, "library"), textFact(facts, "version"));
    if (facts.count("cufft_version") > 0 && textFact(facts, "library") != "cuFFT") {
        return text + " with cuFFT " + textFact(facts, "cufft_version") + " on " + textFact(facts, "gpu");
    }
    return facts.count("gpu") == 0
               ? text
               : fmt::format("{} on {}, driver {}", text, textFact(facts, "gpu"), textFact(facts, "driver"));
}

std::string countsText(const Report& report) {
    std::vector<Strings> libraries;
    for (const BackendRecord& backend : report.backends) {
        if (!backend.facts.empty()) {
            libraries.push_back({backend.name, backendDescription(backend.facts)});
        }
    }
    const CountRows counts = countRowsOf(report);
    return libraries.empty()
               ? ""
               : tableText(libraries) + "\n" + tableText(counts.statuses) + "\n" + tableText(counts.sizeClasses);
}

std::string resultsText(const Report& report) {
    std::string text;
    const std::vector<Result> results(report.results.begin(), report.results.end());
    for (auto first = results.begin(); first != results.end();) {
        const auto last = std::find_if(first, results.end(), [&](const Result& r) {
            return r.backend != first->backend || r.caseText != first->caseText;
        });
        text += fmt::format("{} on {}\n", first->caseText, first->backend);
        std::vector<Strings> rows;
        for (auto r = first; r != last; ++r) {
            Strings details;
            if (r->error) {
                details.push_back(fmt::format("error {:.1e}, limit {:.1e}", *r->error, *r->limit));
            }
            for (const auto& figure : r->figures) {
                details.push_back(fmt::format("{} {}", figure.first, bytesText(figure.second)));
            }
            if (!isFailure(r->status) && r->status != Status::pass) {
                details.push_back(r->message());
            }
            rows.push_back({r->property, nameOf(r->status), join(details, "; ")});
        }
        const bool inexpressible = std::all_of(
            first, last, [&](const Result& r) { return r.status == Status::unsupported && r.note == first->note; });
        text += inexpressible ? fmt::format("  unsupported: {}\n", first->note) : tableText(rows, "  ");
        first = last;
    }
    return text;
}

std::string fixturesText(const Report& report, bool steps) {
    std::string text;
    for (const Result& result : report.results) {
        if (steps && !result.steps.empty()) {
            text += fmt::format("{} on {}: {}\n  {}\n\n", result.exampleOf, result.backend, result.caseText,
                                join(result.steps, "\n  "));
        }
    }
    std::vector<Strings> rows{{"fixture", "backend", "verdict", "what"}};
    for (const FixtureRecord& fixture : report.fixtures) {
        rows.push_back({fixture.id, fixture.backend, fixture.verdict, fixture.title});
    }
    std::stable_sort(rows.begin() + 1, rows.end(), [](const Strings& a, const Strings& b) { return a[0] < b[0]; });
    return text + tableText(rows);
}

std::string findingsText(const Report& report) {
    std::string text = remarksText(report);
    const auto groups = groupFailures(report);
    for (std::size_t i = 0; i < std::min(groups.size(), mostListed); ++i) {
        text += failureText(report, groups[i]);
    }
    text += andMore(groups.size(), "group");
    text += text.empty() ? "" : "\n";
    const Strings& gaps = report.verdict.gaps;
    for (std::size_t i = 0; i < std::min(gaps.size(), mostListed); ++i) {
        text += gaps[i] + "\n";
    }
    return text + andMore(gaps.size(), "gap") + report.verdict.line + "\n";
}

} // namespace fftcheck
