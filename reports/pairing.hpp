#pragma once

#include "core/results/report.hpp"

#include <set>

namespace fftcheck::reports {

/// Says which of two runs' backends are the same, and what only one of the runs was asked to check. A result that is
/// missing for that reason says nothing of the library.
class Pairing {
public:
    Pairing(const Report& before, const Report& after);

    /// The new run's name for a backend of the old one. A plugin goes by its own name, wherever its file lies.
    std::string laterName(const std::string& backend) const;
    /// As phrases such as "tier 'smoke' to 'standard'".
    const Strings& differences() const { return _differences; }
    /// Whether the new run would have had this result of the old run's, had all gone well.
    bool isExpectedLater(const Result& result) const;
    /// The same of the old run, for a result of the new one's.
    bool wasExpectedEarlier(const Result& result) const;

private:
    bool isOfSharedSelection(const Result& result, const Report& own, const Report& other) const;

    const Report& _before;
    const Report& _after;
    std::map<std::string, std::string> _renamed;
    Strings _differences;
    bool _sameChecks = true;
};

} // namespace fftcheck::reports
