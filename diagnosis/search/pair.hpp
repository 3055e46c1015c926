#pragma once

#include "core/numerics/limits.hpp"
#include "diagnosis/search/spectrum.hpp"

namespace fftcheck::diagnosis {

/// Returns the precision that an output was computed in, as far as the user and its values tell.
Precision precisionOf(const ShapedArray& output, bool isExact = false);

/// These are the facts about a user's two arrays that every description is held to. The arrays must outlive it.
struct Pair {
    Pair(const ShapedArray& in, const ShapedArray& out, ErrorModel errorModel);

    /// Sets the arrays' uncertainty aside, or allows for it again.
    void takeAsExact(bool exact);
    Value meanOfInput(Parts parts) const;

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
    mutable KnownSums sums;
    mutable std::map<Parts, Value> means;
};

} // namespace fftcheck::diagnosis
