#pragma once

#include "core/case/case.hpp"

namespace fftcheck::reports {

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

constexpr const char* opencvBuildFlags = "$(pkg-config --cflags opencv4) -lopencv_cudaarithm -lopencv_core";
/// Declares `result` and `stream`, given a matrix `destination` and one named `source`.
std::string opencvResultAndStream(const Case& c, const char* source);

} // namespace fftcheck::reports
