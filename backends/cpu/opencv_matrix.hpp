#pragma once

#include "backends/interface/backend.hpp"
#include "core/case/layout.hpp"

#include <opencv2/core.hpp>

namespace fftcheck::backends {

// How a case reads in OpenCV's terms, on the CPU and on the GPU.

/// One side as a matrix: an image, the rows of a 1-D batch, or a column.
struct MatrixShape {
    MatrixShape(const Case& c, const Layout& layout);

    cv::Size size;
    int type;
    std::size_t step;
    /// A batch of images is so many calls, this many bytes apart.
    Index images;
    Index imageBytes;

    /// cv::Mat or cv::cuda::GpuMat over memory that it does not own.
    template <class Matrix> Matrix at(std::byte* first, Index image = 0) const {
        return Matrix(size, type, first + image * imageBytes, step);
    }
};

/// Why neither cv::dft nor cv::cuda::dft could be given this case; empty when they could.
std::string whyNotMatrices(const Case& c);
int dftFlags(const Case& c);
LibraryError libraryErrorFrom(const cv::Exception& exception);
Facts opencvFacts();

} // namespace fftcheck::backends
