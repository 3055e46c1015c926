#pragma once

#include "core/case/case.hpp"
#include "core/numerics/array.hpp"

namespace fftcheck::reference {

/// The packed input of a case, in its precision. It depends on the case alone, and is Hermitian for c2r.
Array makeInput(const Case& c);
/// The second input of `mul` and `conv`, which is noise; empty for a transform.
Array makeOperand(const Case& c);
/// Noise for the case's input side; each `draw` is independent of the others.
Array makeNoise(const Case& c, Index draw);

/// The largest magnitude of an input: 1, or less where N times that would overflow f16.
double amplitudeOf(const Case& c);
/// A position within the case's shape, chosen by its seed and `draw`.
Shape pickPosition(const Case& c, Index draw);

} // namespace fftcheck::reference
