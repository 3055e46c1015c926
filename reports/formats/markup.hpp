#pragma once

#include <string>
#include <string_view>

namespace fftcheck::reports {

/// Safe as text or as a quoted attribute in XML and HTML. What XML cannot hold at all becomes U+FFFD.
std::string escapedForMarkup(std::string_view text);
/// Safe within a line or a table cell.
std::string escapedForMarkdown(std::string_view text);

} // namespace fftcheck::reports
