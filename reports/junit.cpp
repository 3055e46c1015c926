#include "reports/junit.hpp"

#include "reports/markup.hpp"
#include "reports/tally.hpp"

#include <ostream>

namespace fftcheck {
namespace {

struct TestCase {
    std::string suite;
    std::string name;
    /// "failure", "error", "skipped", or empty for a pass.
    std::string outcome;
    std::string message;
    std::string details;
};

/// The results of one property on one backend.
class Group {
public:
    void add(const Report& report, const Result& result) {
        constexpr std::size_t mostDetailed = 10;
        _checked += wasChecked(result.status) ? 1 : 0;
        _firstNote = _firstNote.empty() ? result.note : _firstNote;
        if (report.countsAsFailure(result) && _failures++ < mostDetailed) {
            _details += fmt::format("{}: {}\n  {}\n", result.caseText, result.message(), repeatCommand(report, result));
        }
    }

    TestCase asTest(const std::string& backend, const std::string& property) const {
        if (_failures > 0) {
            return {backend, property, "failure", fmt::format("{} of {} failed", _failures, counted(_checked, "case")),
                    _details};
        }
        return _checked == 0 ? TestCase{backend, property, "skipped", _firstNote} : TestCase{backend, property};
    }

private:
    std::size_t _checked = 0;
    std::size_t _failures = 0;
    std::string _firstNote;
    std::string _details;
};

} // namespace

void writeJunit(const Report& report, std::ostream& out) {
    const bool incomplete = !report.verdict.gaps.empty();
    std::vector<TestCase> tests{{"run", "everything planned was checked", incomplete ? "error" : "",
                                 report.verdict.line, join(report.verdict.gaps, "\n")}};
    std::map<std::pair<std::string, std::string>, Group> groups;
    for (const Result& result : report.results) {
        groups[{result.backend, result.property}].add(report, result);
    }
    for (const auto& [name, group] : groups) {
        tests.push_back(group.asTest(name.first, name.second));
    }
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
        out << "</testcase>\n";
    }
    out << "</testsuite>\n</testsuites>\n";
}

} // namespace fftcheck
