// Convolution (ccorr = false) returns the start of a circular convolution, not the part where the kernel fits.

#include <opencv2/cudaarithm.hpp>

#include <cstdio>

int main() {
    const cv::Mat image = (cv::Mat_<float>(1, 3) << 1, 2, 3);
    const cv::Mat kernel = (cv::Mat_<float>(1, 2) << 1, 10);
    cv::Mat result;
    cv::cuda::createConvolution()->convolve(cv::cuda::GpuMat(image), cv::cuda::GpuMat(kernel), result, false);
    std::printf("(1 2 3) * (1 10) should be 12 23; it is %g %g\n", result.at<float>(0), result.at<float>(1));
    return std::abs(result.at<float>(0) - 12) + std::abs(result.at<float>(1) - 23) < 0.01 ? 0 : 1;
}
