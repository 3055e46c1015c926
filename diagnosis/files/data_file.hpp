#pragma once

#include "core/case/layout.hpp"
#include "diagnosis/shaped_array.hpp"

#include <filesystem>

namespace fftcheck::diagnosis {

/// Reads a .npy file, printed numbers or CSV, each known by its contents and not by its name, or else raw binary of
/// `expected.element`. The path "-" is standard input. The values come back exactly, in C order and this machine's byte
/// order. Whether there are as many as a case needs is left to `diagnose`, since a wrong size can be a clue. It throws
/// BadInput, naming the file, if the file is unreadable, malformed or ambiguous.
ShapedArray readDataFile(const std::filesystem::path& path, const std::optional<Layout>& expected);

} // namespace fftcheck::diagnosis
