#pragma once

#include "core/support/text.hpp"
#include "diagnosis/files/printed_number.hpp"
#include "diagnosis/shaped_array.hpp"

namespace fftcheck::diagnosis {

/// Reads lines of numbers: CSV, a program's printed lines with or without labels, and what MATLAB displays.
ShapedArray readPrintedTable(const Strings& lines);

ShapedArray arrayOf(const std::vector<PrintedNumber>& numbers, const Shape& shape, const Digits& digits);

} // namespace fftcheck::diagnosis
