#pragma once

#include "core/numerics/array.hpp"

namespace fftcheck::diagnosis {

/// These are a user's values in row-major order, with the shape that their file gave them.
struct ShapedArray {
    Array values;
    Shape shape;
    /// Printing may have changed the values by this much, relative to their L2 norm.
    double printingError = 0;
};

} // namespace fftcheck::diagnosis
