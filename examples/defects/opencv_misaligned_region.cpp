// cv::cuda::dft throws on a continuous region that starts at an odd float, such as row 1 of an odd-width image.

#include <opencv2/cudaarithm.hpp>

#include <cstdio>

int main() {
    const cv::cuda::GpuMat image = cv::cuda::createContinuous(2, 5, CV_32F);
    cv::cuda::GpuMat result;
    cv::cuda::dft(image.row(0), result, cv::Size(5, 1));
    try {
        cv::cuda::dft(image.row(1), result, cv::Size(5, 1));
    } catch (const cv::Exception& error) {
        std::printf("threw: %s\n", error.err.c_str());
        return 1;
    }
    return 0;
}
