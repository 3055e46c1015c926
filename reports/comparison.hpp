#pragma once

#include "core/report.hpp"

namespace fftcheck {

/// Gravest first. The first three make a comparison fail, and the next four are warnings.
enum class ChangeKind { failing, turnedKnown, unchecked, warned, errorGrown, workGrown, timeGrown, fixed };
FFTCHECK_NAMES(ChangeKind, "newly failing", "newly a known defect", "no longer checked", "newly a warning",
               "error grown", "work area grown", "steady time grown", "newly fixed")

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
    /// What differs in the machine or its libraries.
    Strings environment;
    Strings warnings;
    Verdict verdict;
};

Comparison compareReports(const Report& before, const Report& after);
std::string comparisonText(const Comparison& comparison, bool markdown);

} // namespace fftcheck
