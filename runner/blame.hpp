#pragma once

#include "runner/backends.hpp"

namespace fftcheck {

/// The plain cuFFT transforms that OpenCV makes for a case; none for a product of spectra.
std::vector<Case> cufftEquivalents(const Case& c);

/// Sets `layer` on OpenCV's failures: "cuFFT" if the equivalent on `cufft` shows the same symptom,
/// else "OpenCV". `options` must name the cuFFT library that OpenCV loaded.
void assignLayers(const std::vector<Result*>& failures, const BackendInfo& cufft, const WorkerOptions& options);

} // namespace fftcheck
