#pragma once

#include "core/numerics/deviation.hpp"
#include "core/numerics/limits.hpp"
#include "diagnosis/search/spectrum.hpp"

namespace fftcheck::diagnosis {

/// These are the facts about a user's two arrays that every description is held to.
struct Pair {
    Pair(const ShapedArray& in, const ShapedArray& out, ErrorModel errorModel);

    const ShapedArray& input;
    const ShapedArray& output;
    ErrorModel model;
    /// The output was computed in this precision, as far as its values tell.
    Precision precision;
    double inputNorm;
    /// These are the least and the largest of the output's real numbers.
    double least = HUGE_VAL;
    double largest = -HUGE_VAL;
    mutable KnownSums sums;
};

struct Fit {
    Description description;
    /// The limit is that of this precision.
    Precision precision;
    /// This is the relative L2 error. For a power or a logarithm, it is that of the magnitudes.
    double error = 0;
    double limit = 0;
};

/// A fitter tests the finishes of one frame. The pair must outlive it.
class Fitter {
public:
    Fitter(const Pair& pair, const Geometry& geometry, const View& out, Value mean);

    /// Says whether the finish has any meaning in this frame, and differs from those before it.
    bool admits(const Finish& finish) const;
    /// Compares a few values. It dismisses nearly every wrong finish, and never a right one.
    bool mayFit(const Finish& finish);
    /// Compares every value, which takes a whole transform the first time.
    std::optional<Fit> fit(const Finish& finish);
    void forgetTransform() { _sums = {}; }

private:
    double limitFor(const Finish& finish) const;
    double scaleOf(const Finish& finish) const;
    /// Returns the index of the forward sum that the result has at this index.
    Index sumIndexOf(std::size_t axis, Index index, const Finish& finish) const;
    Index placeAlong(std::size_t axis, Index index, const Finish& finish) const;
    Value finished(Value sum, const Finish& finish, long double scale) const;
    void compareFrom(std::size_t axis, Index first, Index last, Index sum, Index place, const Finish& finish,
                     Deviation& deviation) const;

    const Pair& _pair;
    Geometry _geometry;
    View _out;
    Grid _observed;
    Spectrum _spectrum;
    Shape _sumSteps;
    double _roundingLimit;
    double _points;
    /// This is about the RMS of the sums.
    double _typicalSum;
    std::vector<Shape> _probes;
    Array _sums;
};

} // namespace fftcheck::diagnosis
