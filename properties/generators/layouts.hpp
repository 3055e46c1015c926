#pragma once

#include "core/case/case.hpp"

namespace fftcheck::properties {

/// The ways that people lay out one side of a transform.
enum class LayoutFamily {
    packed,
    /// One channel of several.
    strided,
    /// Batch members as columns: stride = batch, distance 1.
    interleaved,
    /// Some of the columns of a wider matrix.
    someColumns,
    /// Rows at a pitch.
    paddedRows,
    /// Real rows padded as for an in-place transform; complex rows as long as the signal's.
    inPlacePadding,
    /// Room between batch members.
    spaced,
    /// A box within a larger array, with a stride.
    embedded,
    /// Packed, behind a pointer that is only element-aligned.
    offset,
    /// Overlapping frames, as in a spectrogram. Elsewhere than on an input that survives, spaced.
    windows,
};
constexpr int layoutFamilyCount = 10;

enum class Side { input, output };

/// Gives one side of an out-of-place case a legal layout of the family.
void drawLayout(Case& c, Side side, LayoutFamily family);
/// Draws the sides independently, favouring the common families. In place, they are drawn to coincide.
void drawLayouts(Case& c);

} // namespace fftcheck::properties
