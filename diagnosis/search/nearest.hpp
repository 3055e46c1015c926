#pragma once

#include "diagnosis/search/fitting.hpp"

namespace fftcheck::diagnosis {

/// This is a transform that does not reproduce the output, and how far it is from doing so.
struct NearMiss {
    Description description;
    Deviation deviation;
    double limit = 0;
    /// This is set if the output is, to rounding error, the unnormalised transform times a constant.
    std::optional<double> factor;
};

/// Returns the transform of the input as it is that is most like the output, if one is within a tenth of it or differs
/// only by a factor. The result may be shifted, or be a magnitude.
std::optional<NearMiss> nearestTransform(const Pair& pair);
/// Returns the most usual transform that gives an array of the output's shape, if there is one.
std::optional<Description> usualTransform(const Pair& pair);

} // namespace fftcheck::diagnosis
