#pragma once

#include "core/case/shape.hpp"

#include <istream>
#include <optional>

namespace fftcheck::diagnosis {

/// What a .npy file says about its data.
struct NpyHeader {
    /// numpy's letter: f, c, i, u or b.
    char kind = 'f';
    Index itemBytes = 0;
    bool bigEndian = false;
    bool fortranOrder = false;
    /// Its product, times `itemBytes`, does not overflow.
    Shape shape;
    Index dataOffset = 0;
};

/// Empty where the file does not start with the format's magic. Throws BadInput.
std::optional<NpyHeader> readNpyHeader(std::istream& file, Index fileBytes);

} // namespace fftcheck::diagnosis
