#pragma once

#include "core/names.hpp"

namespace fftcheck {

enum class BuiltInBackend { cufft, opencv, fftw, opencvCpu };
FFTCHECK_NAMES(BuiltInBackend, "cufft", "opencv", "fftw", "opencv-cpu")

} // namespace fftcheck
