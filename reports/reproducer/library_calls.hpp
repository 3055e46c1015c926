#pragma once

#include "core/case.hpp"

namespace fftcheck {

/// A library's part of a reproducer.
struct LibraryCalls {
    /// Follows the source's name on the command line.
    std::string buildFlags;
    std::string includes;
    /// The body of `void transform(Scalar* in, Scalar* out)`, which is called more than once.
    std::string transform;
};

LibraryCalls cufftCalls(const Case& c);
LibraryCalls opencvCalls(const Case& c);
LibraryCalls fftwCalls(const Case& c);

} // namespace fftcheck
