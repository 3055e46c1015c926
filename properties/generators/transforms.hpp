#pragma once

#include "core/case/case.hpp"
#include "properties/generators/layouts.hpp"
#include "properties/generators/sizes.hpp"

namespace fftcheck::properties {

// Recipes for transforms as cuFFT and FFTW know them. Unless it says otherwise, each has noise for input, since a
// large peak would hide a bad bin.

/// Any kind, precision, direction, placement and batch, packed.
Case drawPacked(const Bounds& bounds);
Case drawWithLayout(const Bounds& bounds);
/// One point of the cross of layout families with small lengths.
Case drawCrossed(Kind kind, Precision precision, Index length, LayoutFamily family, Side side);
/// Gives the case an input other than noise.
Case withDrawnInput(Case c);
/// f16 or bf16 at powers of two, packed or not.
Case draw16Bit(const Bounds& bounds);
/// 16 bits at any size, or with a stride on the real side: to be refused, or else right.
Case drawIllegal16Bit(const Bounds& bounds);
/// Another way to plan or to run.
Case drawCufftVariant(const Bounds& bounds);
Case drawWithCallback(const Bounds& bounds);

} // namespace fftcheck::properties
