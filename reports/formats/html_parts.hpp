#pragma once

#include "core/support/text.hpp"

namespace fftcheck::reports {

// The pieces of an offline page with no scripts. All text is escaped.

/// Everything before the page's content.
std::string htmlHead(const std::string& title);
std::string htmlElement(const char* tag, const std::string& text);
/// The headings are the first row if `headed`, and else the first column.
std::string htmlTable(const std::vector<Strings>& rows, bool headed = true);

} // namespace fftcheck::reports
