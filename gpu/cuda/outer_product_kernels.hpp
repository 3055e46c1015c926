#pragma once

#include "core/case/shape.hpp"

#include <cuda_runtime_api.h>

namespace fftcheck::gpu {

/// A device sum holds an OuterProductSum, and the layout of the array that it describes, in the form that a kernel
/// takes.
struct DeviceSum {
    static constexpr int terms = 4;
    static constexpr int mostFactors = 7;
    struct Factor {
        int coordinate;
        Index length;
        const double2* values;
    };
    Factor factors[mostFactors];
    int factorCount;
    /// The extents are those of the batch and then of the axes. `steps` holds their distances in elements.
    Index extents[4];
    Index steps[4];
    int coordinates;
    Index count;
    bool complex;
    bool f64;
};

/// A partial deviation holds what one thread saw.
struct PartialDeviation {
    Index notFinite;
    Index worstAt;
    double errorSquares;
    double expectedSquares;
    double worstErrorSquared;
    double peakSquared;
};

cudaError_t launchFill(void* data, const DeviceSum& sum);
Index partialsFor(Index count);
cudaError_t launchCompare(const void* data, const DeviceSum& sum, PartialDeviation* partials);

} // namespace fftcheck::gpu
