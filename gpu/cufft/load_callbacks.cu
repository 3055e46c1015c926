// Compiled to LTO code that cuFFT links into its kernels. It finds each function by name, in the global namespace.

#include "core/callback_gains.hpp"

#include <cufft.h>

using Offset = unsigned long long;
constexpr int gain = fftcheck::loadCallbackGain;

__device__ cufftComplex loadC(void* data, Offset at, void* /*info*/, void* /*shared*/) {
    const cufftComplex value = static_cast<cufftComplex*>(data)[at];
    return {gain * value.x, gain * value.y};
}

__device__ cufftDoubleComplex loadZ(void* data, Offset at, void* /*info*/, void* /*shared*/) {
    const cufftDoubleComplex value = static_cast<cufftDoubleComplex*>(data)[at];
    return {gain * value.x, gain * value.y};
}

__device__ float loadR(void* data, Offset at, void* /*info*/, void* /*shared*/) {
    return gain * static_cast<float*>(data)[at];
}

__device__ double loadD(void* data, Offset at, void* /*info*/, void* /*shared*/) {
    return gain * static_cast<double*>(data)[at];
}
