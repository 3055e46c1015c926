#pragma once

#include "core/case/case.hpp"

#include <functional>

namespace fftcheck {
inline namespace core {

/// The canonical form: `KIND PRECISION SHAPE [OPTION...]`, defaults left out.
std::string caseText(const Case& c);
using CaseSink = std::function<void(const Case&)>;

/// One case for each length of a range such as 2..4097. Throws BadInput.
void parseCases(std::string_view text, const CaseSink& take);
/// How many cases parseCases would give, without making them. Throws BadInput.
Index countCases(std::string_view text);
/// The most cases that the command line and its files may name together.
constexpr Index mostNamedCases = 5'000'000;
/// Throws BadInput if `count` is above `most`.
void requireFewCases(Index count, Index most = mostNamedCases);
/// As parseCases, where a range is an error.
Case parseCase(std::string_view text);

} // namespace core
} // namespace fftcheck
