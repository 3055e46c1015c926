#include "gpu/cuda/launch.cuh"
#include "gpu/cuda/outer_product_kernels.hpp"

#include <cfloat>

namespace fftcheck::gpu {
namespace {

/// Returns the value of element `flat`, and sets `scalar` to the index of its first scalar.
__device__ double2 evaluate(const DeviceSum& sum, Index flat, Index& scalar) {
    Index position[4] = {};
    scalar = 0;
    for (int i = sum.coordinates - 1; i >= 0; --i) {
        position[i] = flat % sum.extents[i];
        flat /= sum.extents[i];
        scalar += position[i] * sum.steps[i] * (sum.complex ? 2 : 1);
    }
    double2 products[DeviceSum::terms] = {{1, 0}, {1, 0}, {1, 0}, {1, 0}};
    for (int f = 0; f < sum.factorCount; ++f) {
        const DeviceSum::Factor& factor = sum.factors[f];
        const double2* value = factor.values + position[factor.coordinate] % factor.length;
        for (double2& p : products) {
            p = {p.x * value->x - p.y * value->y, p.x * value->y + p.y * value->x};
            value += factor.length;
        }
    }
    double2 total = {0, 0};
    for (const double2& p : products) {
        total = {total.x + p.x, sum.complex ? total.y + p.y : 0};
    }
    return total;
}

template <class Scalar> __global__ void fill(Scalar* data, DeviceSum sum) {
    for (Index i = firstIndex(); i < sum.count; i += indexStep()) {
        Index at = 0;
        const double2 value = evaluate(sum, i, at);
        data[at] = static_cast<Scalar>(value.x);
        if (sum.complex) {
            data[at + 1] = static_cast<Scalar>(value.y);
        }
    }
}

template <class Scalar> __global__ void compare(const Scalar* data, DeviceSum sum, PartialDeviation* partials) {
    PartialDeviation seen{};
    for (Index i = firstIndex(); i < sum.count; i += indexStep()) {
        Index at = 0;
        const double2 wanted = evaluate(sum, i, at);
        const double2 error = {data[at] - wanted.x, sum.complex ? data[at + 1] - wanted.y : 0};
        const double errorSquared = error.x * error.x + error.y * error.y;
        const double wantedSquared = wanted.x * wanted.x + wanted.y * wanted.y;
        seen.expectedSquares += wantedSquared;
        seen.peakSquared = wantedSquared > seen.peakSquared ? wantedSquared : seen.peakSquared;
        if (!(errorSquared <= DBL_MAX)) {
            seen.worstAt = seen.notFinite++ == 0 ? i : seen.worstAt;
            continue;
        }
        seen.errorSquares += errorSquared;
        if (errorSquared > seen.worstErrorSquared && seen.notFinite == 0) {
            seen.worstErrorSquared = errorSquared;
            seen.worstAt = i;
        }
    }
    partials[firstIndex()] = seen;
}

} // namespace

cudaError_t launchFill(void* data, const DeviceSum& sum) {
    return sum.f64 ? launch(fill<double>, sum.count, nullptr, static_cast<double*>(data), sum)
                   : launch(fill<float>, sum.count, nullptr, static_cast<float*>(data), sum);
}

Index partialsFor(Index count) { return Index{blocksFor(count)} * threadsPerBlock; }

cudaError_t launchCompare(const void* data, const DeviceSum& sum, PartialDeviation* partials) {
    return sum.f64 ? launch(compare<double>, sum.count, nullptr, static_cast<const double*>(data), sum, partials)
                   : launch(compare<float>, sum.count, nullptr, static_cast<const float*>(data), sum, partials);
}

} // namespace fftcheck::gpu
