#pragma once

#include "core/case.hpp"

namespace fftcheck {

/// The canonical form: `KIND PRECISION SHAPE [OPTION...]`, defaults left out.
std::string caseText(const Case& c);
/// One case for each length of a range such as 2..4097. Throws BadInput.
std::vector<Case> parseCases(std::string_view text);
/// As parseCases, where a range is an error.
Case parseCase(std::string_view text);

} // namespace fftcheck
