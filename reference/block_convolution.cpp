#include "reference/block_convolution.hpp"

#include "core/case/layout.hpp"

namespace fftcheck::reference {
namespace {

/// Returns where the image is read for each place along one axis of the result and each tap. The entry is -1 past the
/// image's end.
std::vector<Index> sourcesAlong(Index imageLength, Index taps, Index blockLength) {
    const Index resultLength = imageLength - taps + 1;
    const Index step = blockLength - taps + 1;
    std::vector<Index> sources;
    for (Index at = 0; at < resultLength; ++at) {
        for (Index tap = 0; tap < taps; ++tap) {
            const Index source = at / step * step + (at % step - tap + blockLength) % blockLength;
            sources.push_back(source < imageLength ? source : -1);
        }
    }
    return sources;
}

/// A 1-D signal is one row.
Shape asMatrix(const Shape& shape) { return {product(shape) / shape.back(), shape.back()}; }

Array convolveInBlocks(const Case& c, const Shape& block, const Array& image, const Array& kernel) {
    const Shape size = asMatrix(c.shape);
    const Shape taps = asMatrix(c.kernel);
    const auto rows = sourcesAlong(size[0], taps[0], block[0]);
    const auto columns = sourcesAlong(size[1], taps[1], block[1]);
    const Array pixels = image.converted(Precision::f64);
    const Array weights = kernel.converted(Precision::f64);
    const Index width = outputDims(c).back();
    return Array::generate(image.element().wider(), product(outputDims(c)), [&](Index i) {
        double sum = 0;
        for (Index y = 0; y < taps[0]; ++y) {
            const Index row = rows[i / width * taps[0] + y];
            for (Index x = 0; row >= 0 && x < taps[1]; ++x) {
                const Index column = columns[i % width * taps[1] + x];
                const double pixel = column < 0 ? 0 : pixels.scalars<double>()[row * size[1] + column];
                sum += pixel * weights.scalars<double>()[y * taps[1] + x];
            }
        }
        return Value(sum);
    });
}

} // namespace

Shape convolutionBlockShape(const Case& c) {
    // A block is a third of the result unless it is given. With the kernel, it is padded to a fast size from 512 up.
    constexpr Index longestPowerOfTwo = 8192;
    Shape padded;
    for (std::size_t axis = 0; axis < c.shape.size(); ++axis) {
        const Index block = c.opencv.block.empty() ? (c.shape[axis] - c.kernel[axis] + 3) / 3 : c.opencv.block[axis];
        const Index needed = block + c.kernel[axis] - 1;
        padded.push_back(std::max<Index>(512, nextSmooth(needed, needed > longestPowerOfTwo ? 5 : 2)));
    }
    return padded;
}

Array blockwiseCircularConvolution(const Case& c, const Array& image, const Array& kernel) {
    return convolveInBlocks(c, asMatrix(convolutionBlockShape(c)), image, kernel);
}

Array startOfFullConvolution(const Case& c, const Array& image, const Array& kernel) {
    const Shape size = asMatrix(c.shape);
    return convolveInBlocks(c, {2 * size[0], 2 * size[1]}, image, kernel);
}

} // namespace fftcheck::reference
