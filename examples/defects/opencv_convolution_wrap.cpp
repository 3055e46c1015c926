// Convolution (ccorr = false) wraps round, so the end of a row leaks into its start.

#include <opencv2/cudaarithm.hpp>

#include <cmath>
#include <cstdio>

int main() {
    cv::Mat image = cv::Mat::zeros(1, 512, CV_32F);
    image.at<float>(511) = 7;
    const cv::Mat kernel = cv::Mat::ones(1, 2, CV_32F);
    cv::Mat result;
    cv::cuda::createConvolution()->convolve(cv::cuda::GpuMat(image), cv::cuda::GpuMat(kernel), result, false);
    std::printf("only the last of 512 pixels is lit, so the first result should be 0; it is %g\n", result.at<float>(0));
    return std::abs(result.at<float>(0)) < 0.01 ? 0 : 1;
}
