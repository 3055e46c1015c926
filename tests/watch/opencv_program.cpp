// The tests watch this right use of OpenCV. It prints a digest of each result.

#include "core/numerics/bytes.hpp"

#include <opencv2/cudaarithm.hpp>

#include <cstdio>

namespace {

void printDigest(const cv::cuda::GpuMat& result) {
    const cv::Mat values(result);
    const auto bytes = static_cast<fftcheck::Index>(values.total() * values.elemSize());
    std::printf("%016llx\n", static_cast<unsigned long long>(fftcheck::digestOf(values.data, bytes)));
}

} // namespace

int main() {
    cv::Mat pixels(480, 640, CV_32FC1);
    cv::randu(pixels, 0, 255);
    const cv::cuda::GpuMat image(pixels);
    cv::cuda::GpuMat spectrum;
    cv::cuda::GpuMat back;
    const auto forward = cv::cuda::createDFT(image.size(), 0);
    const auto inverse = cv::cuda::createDFT(image.size(), cv::DFT_COMPLEX_INPUT | cv::DFT_REAL_OUTPUT | cv::DFT_SCALE);
    for (int frame = 0; frame < 3; ++frame) {
        forward->compute(image, spectrum);
        inverse->compute(spectrum, back);
    }
    printDigest(back);
    cv::cuda::dft(image, spectrum, image.size(), cv::DFT_ROWS);
    printDigest(spectrum);
    cv::cuda::createConvolution()->convolve(image, image(cv::Rect(0, 0, 9, 9)), back, true);
    printDigest(back);
}
