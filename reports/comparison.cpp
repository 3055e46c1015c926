#include "reports/comparison.hpp"

#include "reports/markup.hpp"
#include "reports/table.hpp"

#include <unordered_map>

namespace fftcheck {
namespace {

// Growth is worth a warning past these. Small errors and short times are mostly noise.
constexpr double errorGrowth = 2;
constexpr double errorShareOfLimit = 0.5;
constexpr double workGrowth = 1.1;
constexpr double timeGrowth = 1.25;
constexpr double leastSecondsGrown = 20e-6;

bool isDefect(const Result& result) { return isFailure(result.status) || result.status == Status::known; }

std::string outcomeOf(const Result& result) {
    return result.status == Status::known ? result.fixture : result.message();
}

class Comparer {
public:
    explicit Comparer(Comparison& comparison) : _comparison(comparison) {}

    /// Either may be null.
    void compare(const Result* before, const Result* after) {
        const bool was = before != nullptr && wasChecked(before->status);
        const bool is = after != nullptr && wasChecked(after->status);
        if (is && isFailure(after->status) && !(was && isFailure(before->status))) {
            add(ChangeKind::failing, *after, outcomeOf(*after));
        }
        if (was && !is) {
            add(ChangeKind::unchecked, *before, after != nullptr ? after->note : "not in the new run");
        }
        if (was && is) {
            ++_comparison.common;
            compareStatus(*before, *after);
            compareFigures(*before, *after);
        }
    }

private:
    void add(ChangeKind kind, const Result& result, const std::string& detail) {
        _comparison.changes[kind].push_back({result.backend, result.property, result.caseText, detail});
    }

    void compareStatus(const Result& before, const Result& after) {
        if (!isDefect(before) && after.status == Status::known) {
            add(ChangeKind::turnedKnown, after, outcomeOf(after));
        } else if (before.status == Status::pass && after.status == Status::warn) {
            add(ChangeKind::warned, after, outcomeOf(after));
        } else if (isDefect(before) && !isDefect(after)) {
            add(ChangeKind::fixed, after, outcomeOf(before));
        }
    }

    void compareFigures(const Result& before, const Result& after) {
        // A wrong result may be made of whatever was in memory.
        const bool bothRight = before.status == Status::pass && after.status == Status::pass;
        _comparison.bitsChanged += bothRight && before.digest != after.digest ? 1 : 0;
        if (after.status == Status::pass && before.error && after.error && *after.error > errorGrowth * *before.error &&
            *after.error > errorShareOfLimit * *after.limit) {
            add(ChangeKind::errorGrown, after,
                fmt::format("{:.1e} to {:.1e}, limit {:.1e}", *before.error, *after.error, *after.limit));
        }
        const auto grown = [&](ChangeKind kind, const char* name, double factor, double least, auto text) {
            const auto was = before.figures.find(name);
            const auto is = after.figures.find(name);
            if (was != before.figures.end() && is != after.figures.end() &&
                is->second > std::max(factor * was->second, was->second + least)) {
                const std::string share =
                    was->second > 0 ? fmt::format(" (+{:.0f}%)", 100 * (is->second / was->second - 1)) : "";
                add(kind, after, fmt::format("{} to {}{}", text(was->second), text(is->second), share));
            }
        };
        grown(ChangeKind::workGrown, "planned", workGrowth, 0, bytesText);
        grown(ChangeKind::timeGrown, "steady", timeGrowth, leastSecondsGrown, secondsText);
    }

    Comparison& _comparison;
};

void compareEnvironments(const Report& before, const Report& after, Comparison& comparison) {
    const auto differences = [&](const std::string& owner, const Facts& was, const Facts& is, const Strings& names) {
        for (const auto& name : names) {
            if (textFact(was, name) != textFact(is, name)) {
                (name == "power_mode" ? comparison.warnings : comparison.environment)
                    .push_back(fmt::format("{}{}: '{}' to '{}'", owner, name, textFact(was, name), textFact(is, name)));
            }
        }
    };
    differences(
        "", before.environment, after.environment,
        {"fftcheck", "os", "kernel", "architecture", "fftw", "tier", "seed", "shard", "board", "l4t", "power_mode"});
    for (const BackendRecord& was : before.backends) {
        for (const BackendRecord& is : after.backends) {
            if (was.name == is.name) {
                differences(was.name + " ", was.facts, is.facts,
                            {"version", "gpu", "driver", was.name == "cufft" ? "" : "cufft_version"});
            }
        }
    }
}

Verdict verdictOf(const Comparison& comparison, const Report& after) {
    if (comparison.common == 0) {
        return {ExitStatus::couldNotCheck, "COULD NOT COMPARE: the reports have no checked case in common."};
    }
    const std::string counts =
        fmt::format("{} in common, {} with other bits.", counted(comparison.common, "result"), comparison.bitsChanged);
    const auto& changes = comparison.changes;
    if (!changes.empty() && changes.begin()->first <= ChangeKind::unchecked) {
        return {ExitStatus::doesNotConform, "WORSE. " + counts};
    }
    if (!after.complete) {
        return {ExitStatus::couldNotCheck, "COULD NOT COMPARE: the new run did not finish. " + counts};
    }
    const bool warned =
        !comparison.warnings.empty() || (!changes.empty() && changes.begin()->first < ChangeKind::fixed);
    return {ExitStatus::conforms, (warned ? "NO WORSE, with warnings. " : "NO WORSE. ") + counts};
}

/// Changes with one detail share a row, so that a common one does not push the rest off the screen.
std::string changesText(const std::vector<Change>& changes, bool markdown) {
    constexpr std::size_t mostRows = 12;
    constexpr std::size_t longestDetail = 160;
    std::map<std::pair<std::string, std::string>, std::vector<const Change*>> alike;
    for (const Change& change : changes) {
        alike[{change.backend, change.detail}].push_back(&change);
    }
    std::vector<Strings> rows;
    std::string table = "| backend | property | case | detail |\n|---|---|---|---|\n";
    std::size_t unlisted = changes.size();
    for (auto group = alike.begin(); group != alike.end() && rows.size() < mostRows; ++group) {
        const Change& first = *group->second.front();
        const std::size_t others = group->second.size() - 1;
        rows.push_back({first.backend, first.property,
                        first.caseText + (others > 0 ? fmt::format(" and {} more", others) : ""),
                        first.detail.substr(0, longestDetail)});
        Strings cells;
        std::transform(rows.back().begin(), rows.back().end(), std::back_inserter(cells), escapedForMarkdown);
        table += "| " + join(cells, " | ") + " |\n";
        unlisted -= others + 1;
    }
    const std::string more = unlisted > 0 ? fmt::format("\n... and {} more\n", unlisted) : "";
    return (markdown ? "\n" + table : tableText(rows, "  ")) + more;
}

} // namespace

Comparison compareReports(const Report& before, const Report& after) {
    Comparison comparison;
    Comparer comparer(comparison);
    std::unordered_map<std::uint64_t, std::size_t> unmatched;
    for (std::size_t i = 0; i < after.results.size(); ++i) {
        unmatched[keyOf(after.results[i])] = i;
    }
    for (const Result& result : before.results) {
        const auto match = unmatched.extract(keyOf(result));
        const Result later = match ? after.results[match.mapped()] : Result();
        comparer.compare(&result, match ? &later : nullptr);
    }
    for (const Result* failure : after.results.failures()) {
        if (unmatched.count(keyOf(*failure)) > 0) {
            comparer.compare(nullptr, failure);
        }
    }
    compareEnvironments(before, after, comparison);
    if (!before.complete) {
        comparison.warnings.emplace_back("the old run did not finish");
    }
    if (after.verdict.status != ExitStatus::conforms) {
        comparison.warnings.push_back("the new run by itself: " + after.verdict.line);
    }
    comparison.verdict = verdictOf(comparison, after);
    return comparison;
}

std::string comparisonText(const Comparison& comparison, bool markdown) {
    std::string text;
    const auto line = [&](const std::string& content) {
        text += markdown ? "- " + escapedForMarkdown(content) + "\n" : content + "\n";
    };
    std::for_each(comparison.environment.begin(), comparison.environment.end(), line);
    for (const auto& warning : comparison.warnings) {
        line("warning: " + warning);
    }
    for (const auto& [kind, changes] : comparison.changes) {
        text += fmt::format("\n{}{}: {}\n{}", markdown ? "## " : "", nameOf(kind), changes.size(),
                            changesText(changes, markdown));
    }
    const std::string& verdict = comparison.verdict.line;
    return markdown ? fmt::format("# {}\n\n{}", verdict, text) : text + (text.empty() ? "" : "\n") + verdict + "\n";
}

} // namespace fftcheck
