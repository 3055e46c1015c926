#pragma once

#include "core/case/size_class.hpp"
#include "core/results/report.hpp"

namespace fftcheck::reports {

/// The counts that every form of report shows.
struct Tally {
    std::map<Status, std::size_t> statuses;
    /// Distinct cases on which at least one property was checked, in all and by class.
    std::size_t cases = 0;
    std::map<SizeClass, std::size_t> sizeClasses;
};

Tally tallyOf(const Report& report, const std::string& backend);

/// Two tables with a heading row, and a row for each backend that ran.
struct CountRows {
    std::vector<Strings> statuses;
    std::vector<Strings> sizeClasses;
};
CountRows countRowsOf(const Report& report);

/// Failures that seem to have one cause: the same backend and symptom, shrunk to the same case.
struct FailureGroup {
    std::vector<const Result*> members;

    /// The member whose own case is smallest.
    const Result& example() const { return *members.front(); }
};

std::vector<FailureGroup> groupFailures(const Report& report);
/// The command that runs the result's smallest case again.
std::string repeatCommand(const Report& report, const Result& result);

} // namespace fftcheck::reports
