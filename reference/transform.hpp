#pragma once

#include "core/case/case.hpp"
#include "core/numerics/array.hpp"

namespace fftcheck::reference {

/// The unnormalised transform of packed `input`, by FFTW in the reference precision of `c`. Layout options
/// play no part, and neither does gainOf(c).
Array rightTransform(const Case& c, const Array& input);

/// The right answer to a case of any kind, before gainOf(c). `second` is the other input of `mul` and `conv`.
Array rightResult(const Case& c, const Array& input, const Array& second);

} // namespace fftcheck::reference
