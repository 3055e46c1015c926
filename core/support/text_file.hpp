#pragma once

#include "core/support/text.hpp"

#include <filesystem>
#include <functional>

namespace fftcheck {
inline namespace core {

/// The text as UTF-8, from UTF-8 or from UTF-16 with a byte-order mark. Throws BadInput.
std::string readTextFile(const std::filesystem::path& path, std::size_t mostBytes = SIZE_MAX);

/// False for a link, a device or a pipe, which are written through.
bool isReplaceable(const std::filesystem::path& path);
/// Replaces the file in one step, so that a reader never sees half of it. Throws std::runtime_error.
void writeWholeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

} // namespace core
} // namespace fftcheck
