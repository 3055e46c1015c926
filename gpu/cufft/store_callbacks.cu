// Apart from the load callbacks, since cuFFT links both when a plan has both.

#include "core/callback_gains.hpp"

#include <cufft.h>

using Offset = unsigned long long;
constexpr int gain = fftcheck::storeCallbackGain;

__device__ void storeC(void* data, Offset at, cufftComplex value, void* /*info*/, void* /*shared*/) {
    static_cast<cufftComplex*>(data)[at] = {gain * value.x, gain * value.y};
}

__device__ void storeZ(void* data, Offset at, cufftDoubleComplex value, void* /*info*/, void* /*shared*/) {
    static_cast<cufftDoubleComplex*>(data)[at] = {gain * value.x, gain * value.y};
}

__device__ void storeR(void* data, Offset at, float value, void* /*info*/, void* /*shared*/) {
    static_cast<float*>(data)[at] = gain * value;
}

__device__ void storeD(void* data, Offset at, double value, void* /*info*/, void* /*shared*/) {
    static_cast<double*>(data)[at] = gain * value;
}
