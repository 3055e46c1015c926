#pragma once

#include "core/case/case.hpp"
#include "properties/generators/sizes.hpp"

namespace fftcheck::properties {

// Recipes for what OpenCV can be asked: matrices of one or two axes, continuous, pitched or a region of another.

/// cv::dft or cv::cuda::dft, with the flags and layouts that both have.
Case drawDft(const Bounds& bounds);
/// Adds what only cv::cuda::dft has: streams, kept objects, other destinations and redundant flags.
Case drawCudaDft(const Bounds& bounds);
Case drawSpectrumProduct(const Bounds& bounds);
/// From tiny images to several blocks wide.
Case drawConvolution(const Bounds& bounds);

} // namespace fftcheck::properties
