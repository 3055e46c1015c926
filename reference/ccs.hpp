#pragma once

#include "core/numerics/array.hpp"

namespace fftcheck::reference {

// CCS is cv::dft's layout for the spectrum of a real signal: as many reals as the signal has. A row holds Re0, Re1,
// Im1, ... and, if its length is even, ends in the real Nyquist bin. In 2-D, the first and that last column are
// packed downwards in the same way. `shape` has one or two axes, and the arrays may be batches.

Array packCcs(const Array& halfSpectrum, const Shape& shape);
Array unpackCcs(const Array& packed, const Shape& shape);

} // namespace fftcheck::reference
