#pragma once

#include "core/numerics/limits.hpp"
#include "diagnosis/diagnose.hpp"
#include "diagnosis/shaped_array.hpp"

namespace fftcheck::diagnosis {

/// This puts into words one transform that takes an input to an output.
struct FoundTransform {
    std::string explanation;
    std::string numPy;
    std::string matlab;
    std::string cufft;
    double error = 0;
    double limit = 0;
};

struct Identification {
    /// The simplest transforms that fit, with the most usual first.
    std::vector<FoundTransform> transforms;
    /// If there are none, this says what can be said, and names the cause if there is one.
    std::string explanation;
    std::string cause;
};

/// Finds out which transform takes the input to the output. It throws BadInput if the arrays have too many axes.
Identification identifyTransform(const ShapedArray& input, const ShapedArray& output, ErrorModel model);
std::string identificationText(const Identification& identification);

struct LimitedDiagnosis {
    Diagnosis diagnosis;
    double limit = 0;
};

/// Does as `diagnose` does, with a limit that allows for the digits that were printed. Where that names no cause, it
/// searches for the transform that the output really is. It also throws BadInput if there are too few digits to tell.
LimitedDiagnosis diagnoseOrSearch(const Case& c, const ShapedArray& input, const ShapedArray& output, ErrorModel model);

} // namespace fftcheck::diagnosis
