#pragma once

#include "core/case.hpp"

#include <functional>

namespace fftcheck {

/// One word that may follow a case's shape. This table drives parsing, printing, shrinking and `fftcheck list`.
struct CaseOption {
    std::string name;
    /// How the value is written; empty for a flag.
    std::string syntax;
    /// The kinds that take it, separated by spaces.
    std::string kinds;
    std::string meaning;
    /// The value as text, default or not: "true" or "false" for a flag, and empty when unset.
    std::function<std::string(const Case&)> value;
    std::function<bool(const Case&)> isSet;
    /// Takes the text after '='. Throws BadInput.
    std::function<void(Case&, const std::string&)> parse;
    std::function<void(Case&)> reset;

    /// "name" or "name=value"; empty at the default.
    std::string print(const Case& c) const;
    bool appliesTo(Kind kind) const { return kinds.find(nameOf(kind)) != std::string::npos; }
};

/// In the order of the canonical form.
const std::vector<CaseOption>& caseOptions();
/// Null when there is none of that name.
const CaseOption* findCaseOption(std::string_view name);
/// The first option set in `c` that is not among the space-separated `known`; empty when there is none.
std::string firstOptionOutside(const Case& c, std::string_view known);

Index parseAtLeast(Index least, const std::string& text, const std::string& what);

} // namespace fftcheck
