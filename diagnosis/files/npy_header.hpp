#pragma once

#include "core/case/shape.hpp"

#include <istream>
#include <optional>

namespace fftcheck::diagnosis {

/// The header holds what a .npy file says about its data.
struct NpyHeader {
    /// The kind is numpy's letter for the type: f, c, i, u or b.
    char kind = 'f';
    Index itemBytes = 0;
    bool bigEndian = false;
    bool fortranOrder = false;
    /// The product of the lengths, times `itemBytes`, does not overflow.
    Shape shape;
    Index dataOffset = 0;
};

/// Reads the header, or returns nothing if the file does not start with the format's magic. It throws BadInput if the
/// header is truncated or malformed, or describes an array that is empty or of an unsupported type.
std::optional<NpyHeader> readNpyHeader(std::istream& file, Index fileBytes);

} // namespace fftcheck::diagnosis
