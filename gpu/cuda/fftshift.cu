#include "gpu/cuda/fftshift.hpp"
#include "gpu/cuda/launch.cuh"

namespace fftcheck::gpu {
namespace {

/// The fastest axis comes first, and unused axes have length 1.
struct Rotation {
    Index length[3] = {1, 1, 1};
    /// The first element along each axis comes from this position.
    Index start[3] = {0, 0, 0};
};

template <class Word> __global__ void rotate(const Word* in, Word* out, Rotation rotation, Index count) {
    for (Index to = firstIndex(); to < count; to += indexStep()) {
        Index rest = to;
        Index from = 0;
        Index step = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const Index n = rotation.length[axis];
            const Index source = rest % n + rotation.start[axis];
            from += (source < n ? source : source - n) * step;
            rest /= n;
            step *= n;
        }
        out[to] = in[from + rest * step];
    }
}

} // namespace

cudaError_t launchFftshift(const void* in, void* out, const Shape& shape, Index batch, Index elementBytes, bool inverse,
                           cudaStream_t stream) {
    if (shape.empty() || shape.size() > 3 || in == out) {
        return cudaErrorInvalidValue;
    }
    Rotation rotation;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const Index n = shape[shape.size() - 1 - axis];
        rotation.length[axis] = n;
        rotation.start[axis] = inverse ? n / 2 : (n + 1) / 2;
    }
    const Index count = product(shape) * batch;
    const auto launchFor = [&](auto word) {
        using Word = decltype(word);
        return launch(rotate<Word>, count, stream, static_cast<const Word*>(in), static_cast<Word*>(out), rotation,
                      count);
    };
    switch (elementBytes) {
    case 2:
        return launchFor(std::uint16_t{});
    case 4:
        return launchFor(std::uint32_t{});
    case 8:
        return launchFor(std::uint64_t{});
    case 16:
        return launchFor(uint4{});
    default:
        return cudaErrorInvalidValue;
    }
}

} // namespace fftcheck::gpu
