#pragma once

#include "core/case/size_class.hpp"

namespace fftcheck::properties {

/// What a tier can afford, and what a library takes.
struct Bounds {
    /// For one case, batch included. Camera frames may have up to eight times as many.
    Index elements;
    /// cv::dft takes time in proportion to the largest prime factor.
    Index prime;
    int rank = 3;
    bool f64 = true;
};

/// A length of the class, up to `most` if the class has one that short.
Index drawLength(SizeClass sizeClass, Index most, Index largestPrime);
/// Draws the class first, so that each is about as common as the others.
Shape drawShape(const Bounds& bounds);
/// Mostly one or a few, sometimes hundreds.
Index drawBatch(Index points, Index mostElements);

} // namespace fftcheck::properties
