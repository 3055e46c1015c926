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

TestCase testCaseOf(const Report& report, const std::vector<const Result*>& results) {
    constexpr std::size_t mostDetailed = 10;
    TestCase test{results.front()->backend, results.front()->property};
    std::size_t failures = 0;
    std::size_t checked = 0;
    for (const Result* result : results) {
        checked += wasChecked(result->status) ? 1 : 0;
        if (report.countsAsFailure(*result) && failures++ < mostDetailed) {
            test.details +=
                fmt::format("{}: {}\n  {}\n", result->caseText, result->message(), repeatCommand(report, *result));
        }
    }
    if (failures > 0) {
        test.outcome = "failure";
        test.message = fmt::format("{} of {} failed", failures, counted(checked, "case"));
    } else if (checked == 0) {
        test.outcome = "skipped";
        test.message = results.front()->note;
    }
    return test;
}

} // namespace

void writeJunit(const Report& report, std::ostream& out) {
    const bool incomplete = !report.verdict.gaps.empty();
    std::vector<TestCase> tests{{"run", "everything planned was checked", incomplete ? "error" : "",
                                 report.verdict.line, join(report.verdict.gaps, "\n")}};
    std::map<std::pair<std::string, std::string>, std::vector<const Result*>> groups;
    for (const Result& result : report.results) {
        groups[{result.backend, result.property}].push_back(&result);
    }
    for (const auto& group : groups) {
        tests.push_back(testCaseOf(report, group.second));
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
