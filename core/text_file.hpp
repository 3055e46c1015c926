#pragma once

#include "core/case_text.hpp"

#include <filesystem>
#include <functional>

namespace fftcheck {

/// The text as UTF-8, from UTF-8 or from UTF-16 with a byte-order mark. Throws BadInput.
std::string readTextFile(const std::filesystem::path& path);
/// One case or range to a line; `#` starts a comment. Throws BadInput, with the line's number.
void readCaseFile(const std::filesystem::path& path, const CaseSink& take);
/// False for a link, a device or a pipe, which are written through.
bool isReplaceable(const std::filesystem::path& path);
/// Replaces the file in one step, so that a reader never sees half of it. Throws std::runtime_error.
void writeWholeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

} // namespace fftcheck
