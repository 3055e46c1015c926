#pragma once

#include "build_config.hpp"
#include "core/case/case.hpp"

namespace fftcheck::reports {

/// These are the parts of a reproducer that depend on the library.
struct LibraryCalls {
    /// These flags follow the source's name on the command line.
    std::string buildFlags;
    std::string includes;
    /// These members of `struct Plan` keep the library's plan, and destroy it.
    std::string members;
    /// This is the body of its `void transform(Scalar* in, Scalar* out)`, which plans when it is first called.
    std::string transform;
};

LibraryCalls cufftCalls(const Case& c);
LibraryCalls opencvCalls(const Case& c);
LibraryCalls fftwCalls(const Case& c);

constexpr const char* opencvBuildFlags = FFTCHECK_OPENCV_BUILD_FLAGS;
/// Returns code that declares `result` and `stream`. The code needs a matrix called `destination`, and another whose
/// name is given by `source`.
std::string opencvResultAndStream(const Case& c, const char* source);

} // namespace fftcheck::reports
