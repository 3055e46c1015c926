#pragma once

#include "core/results/report.hpp"

namespace fftcheck::reports {

/// Gravest first. The first three make a comparison fail, and those from `fixed` on are good news. The rest are
/// warnings.
enum class ChangeKind {
    failing,
    turnedKnown,
    unchecked,
    failingUnmatched,
    warned,
    defectChanged,
    errorGrown,
    workGrown,
    timeGrown,
    fixed,
    workShrunk,
    timeShrunk
};
FFTCHECK_NAMES(ChangeKind, "newly failing", "newly a known defect", "no longer checked",
               "failing, and not selected in the old run", "newly a warning", "defect changed", "error grown",
               "work area grown", "steady time grown", "newly fixed", "work area shrunk", "steady time shrunk")

struct Change {
    std::string backend;
    std::string property;
    std::string caseText;
    std::string detail;
};

/// Two runs, result by result.
struct Comparison {
    /// Results checked in both.
    std::size_t common = 0;
    /// Of those that passed in both, how many have other bits: for information, since only one version promises the
    /// same bits.
    std::size_t bitsChanged = 0;
    std::map<ChangeKind, std::vector<Change>> changes;
    /// How the runs differ in what they were asked to check, and how many checked results only the old run asked for.
    Strings selection;
    std::size_t unselected = 0;
    /// What differs in the machine or its libraries.
    Strings environment;
    Strings warnings;
    Verdict verdict;
};

Comparison compareReports(const Report& before, const Report& after);
std::string comparisonText(const Comparison& comparison, bool markdown);

} // namespace fftcheck::reports
