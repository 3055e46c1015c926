#include "reports/formats/junit.hpp"

#include "reports/formats/markup.hpp"
#include "reports/remarks.hpp"
#include "reports/tally.hpp"

#include <ostream>

namespace fftcheck::reports {
namespace {

struct TestCase {
    std::string suite;
    std::string name;
    /// The outcome is "failure", "error" or "skipped". It is empty for a pass.
    std::string outcome;
    std::string message;
    std::string details;
    /// The remarks say what a reader should know of the test, whatever its outcome.
    std::string remarks;
};

/// A group gathers the results of one property on one backend.
class Group {
public:
    void add(const Report& report, const Result& result) {
        constexpr std::size_t mostDetailed = 10;
        _checked += wasChecked(result.status) ? 1 : 0;
        _firstNote = _firstNote.empty() ? result.note : _firstNote;
        if (result.status == Status::known || result.status == Status::warn) {
            const bool hasName = !result.fixture.empty() || result.findings.empty();
            ++_remarks[nameOf(result.status) + ": " + (hasName ? result.fixture : nameOf(result.findings[0].symptom))];
        }
        if ((report.countsAsFailure(result) || report.spoilsUsersCase(result)) && _failures++ < mostDetailed) {
            _details += fmt::format("{}: {}\n", result.caseText, result.message());
            for (const Strings& row : howToRepeat(report, result)) {
                _details += fmt::format("  {}\n", join(row, ": "));
            }
        }
    }

    TestCase asTest(const std::string& backend, const std::string& property) const {
        TestCase test{backend, property};
        if (_failures > 0) {
            test = {backend, property, "failure", fmt::format("{} of {} failed", _failures, counted(_checked, "case")),
                    _details};
        } else if (_checked == 0) {
            test = {backend, property, "skipped", _firstNote};
        }
        for (const auto& [what, count] : _remarks) {
            test.remarks += fmt::format("{}, in {}\n", what, counted(count, "case"));
        }
        return test;
    }

private:
    std::size_t _checked = 0;
    std::size_t _failures = 0;
    std::string _firstNote;
    std::string _details;
    std::map<std::string, std::size_t> _remarks;
};

/// Returns the report's tests. The verdict comes first, then the properties that fail, then the user's cases that a
/// known defect spoils, and then the other properties.
std::vector<TestCase> testsOf(const Report& report) {
    const Verdict& verdict = report.verdict;
    std::vector<TestCase> tests{{"run", "verdict", verdict.status == ExitStatus::doesNotConform ? "failure" : "",
                                 verdict.line, "", verdict.line + "\n" + join(report.notices, "\n")},
                                {"run", "everything planned was checked", verdict.omissions.empty() ? "" : "error",
                                 verdict.line, join(verdict.omissions, "\n")}};
    std::map<std::pair<std::string, std::string>, Group> groups;
    for (const Result& result : report.results) {
        groups[{result.backend, result.property}].add(report, result);
    }
    std::vector<TestCase> quiet;
    for (const auto& [name, group] : groups) {
        const TestCase test = group.asTest(name.first, name.second);
        (test.outcome == "failure" ? tests : quiet).push_back(test);
    }
    for (const auto& [fixture, cases, example, allowed] : affectedCases(report)) {
        const std::string what = fmt::format("{}: {}. Workaround: {}", casesText(cases), fixture.title, fixture.fix);
        tests.push_back({fixture.backend, "your cases against " + fixture.id, allowed ? "" : "failure", what,
                         "To accept it: --allow " + fixture.id, allowed ? "Allowed. " + what : ""});
    }
    tests.insert(tests.end(), quiet.begin(), quiet.end());
    return tests;
}

} // namespace

void writeJunit(const Report& report, std::ostream& out) {
    const std::vector<TestCase> tests = testsOf(report);
    const auto count = [&](const char* outcome) {
        return std::count_if(tests.begin(), tests.end(), [&](const TestCase& test) { return test.outcome == outcome; });
    };
    const std::string totals = fmt::format(R"(name="fftcheck" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                           tests.size(), count("failure"), count("error"), report.seconds);
    out << fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n<testsuite {0} skipped=\"{1}\">\n", totals,
        count("skipped"));
    for (const TestCase& test : tests) {
        out << fmt::format(R"(<testcase classname="fftcheck.{}" name="{}" time="0">)", escapedForMarkup(test.suite),
                           escapedForMarkup(test.name));
        if (!test.outcome.empty()) {
            out << fmt::format(R"(<{0} message="{1}">{2}</{0}>)", test.outcome, escapedForMarkup(test.message),
                               escapedForMarkup(test.details));
        }
        if (!test.remarks.empty()) {
            out << "<system-out>" << escapedForMarkup(test.remarks) << "</system-out>";
        }
        out << "</testcase>\n";
    }
    out << "</testsuite>\n</testsuites>\n";
}

} // namespace fftcheck::reports
