#pragma once

#include "core/numerics/limits.hpp"
#include "diagnosis/diagnose.hpp"

namespace fftcheck::diagnosis {

// What the `diagnose` command and the library share, in judging data that fftcheck did not make.

/// A user's data may be anything, so this is the limit for the hardest class of input. Throws BadInput for a case that
/// is no transform.
double limitOnAnyData(ErrorModel model, const Case& c);

/// Errors are summed as squares in double, which has no room for the squares of every f64. Throws BadInput.
void requireModestValues(const Array& input, const std::string& name);

std::string diagnosisText(const Diagnosis& diagnosis, double limit);

} // namespace fftcheck::diagnosis
