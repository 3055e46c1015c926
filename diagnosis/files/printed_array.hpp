#pragma once

#include "diagnosis/shaped_array.hpp"

#include <string>

namespace fftcheck::diagnosis {

/// Reads numbers as programs print them, or as spreadsheets save them. It throws BadInput, naming the cause, if values
/// are left out or the text is ambiguous.
ShapedArray readPrintedArray(std::string text);

} // namespace fftcheck::diagnosis
