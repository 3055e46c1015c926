#pragma once

#include "core/case/layout.hpp"

#include <filesystem>

namespace fftcheck::diagnosis {

/// Reads a .npy file, known by its magic and not by its name, or else raw binary of `expected.element`. The values come
/// back exactly, in C order and this machine's byte order. Whether there are as many as the case needs is left to
/// `diagnose`, since a wrong size can be a clue. It throws BadInput, naming the file, if the file is unreadable or
/// malformed.
Array readDataFile(const std::filesystem::path& path, const Layout& expected);

} // namespace fftcheck::diagnosis
