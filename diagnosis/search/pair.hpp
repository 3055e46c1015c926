#pragma once

#include "core/numerics/deviation.hpp"
#include "core/numerics/limits.hpp"
#include "diagnosis/search/spectrum.hpp"

namespace fftcheck::diagnosis {

/// Returns the precision that an output was computed in, as far as the user and its values tell.
Precision precisionOf(const ShapedArray& output, bool isExact = false);

/// This is a transform that does not reproduce the output, and how far it is from doing so.
struct NearMiss {
    Description description;
    Deviation deviation;
    double limit = 0;
    /// This is set if the output is, to rounding error, the unnormalised transform times a constant.
    std::optional<double> factor;
};

/// These are the facts about a user's two arrays that every description is held to. The arrays must outlive it.
struct Pair {
    Pair(const ShapedArray& in, const ShapedArray& out, ErrorModel errorModel);

    /// Sets the arrays' uncertainty aside, or allows for it again.
    void takeAsExact(bool exact);
    Value meanOfInput(const View& view) const;

    const ShapedArray& input;
    const ShapedArray& output;
    ErrorModel model;
    Precision precision = Precision::f32;
    double inputUncertainty = 0;
    double outputUncertainty = 0;
    double inputNorm;
    /// These are the least and the largest of the output's real numbers.
    double least = HUGE_VAL;
    double largest = -HUGE_VAL;

    // The search remembers what it has learnt in these.
    mutable KnownSums sums;
    mutable std::map<Shape, Value> means;
    /// At these places of the output, a candidate that had passed its probes was furthest off. The next are probed
    /// there.
    mutable std::vector<Index> telltales;
    /// Of those candidates, this came nearest.
    mutable std::optional<NearMiss> nearestTried;
};

} // namespace fftcheck::diagnosis
