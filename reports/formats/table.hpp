#pragma once

#include "core/support/text.hpp"

namespace fftcheck::reports {

/// Rows in aligned columns, a line each. Columns that hold only numbers below the first row are set to the right.
std::string tableText(const std::vector<Strings>& rows, std::string_view indent = "");

} // namespace fftcheck::reports
