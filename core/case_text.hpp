#pragma once

#include "core/case.hpp"

#include <functional>

namespace fftcheck {

/// The canonical form: `KIND PRECISION SHAPE [OPTION...]`, defaults left out.
std::string caseText(const Case& c);
using CaseSink = std::function<void(const Case&)>;

/// One case for each length of a range such as 2..4097. Throws BadInput.
void parseCases(std::string_view text, const CaseSink& take);
/// As parseCases, where a range is an error.
Case parseCase(std::string_view text);

} // namespace fftcheck
