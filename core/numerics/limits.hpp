#pragma once

#include "core/case/case.hpp"

namespace fftcheck {
inline namespace core {

/// Whose arithmetic is being judged. OpenCV's GPU transforms are cuFFT's.
enum class ErrorModel { cufft, fftw, opencvCpu };

/// The largest relative L2 error that one execution of `c` may have. A chain of executions adds their limits.
/// Every limit in the project comes from here, and none is widened to make a case pass.
double errorLimit(ErrorModel model, const Case& c);

/// u * sqrt(max(1, log2 N)): how the error of a good FFT grows, and the unit in which errors are reported.
double errorUnit(const Case& c);

} // namespace core
} // namespace fftcheck
