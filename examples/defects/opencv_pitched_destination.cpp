// cv::cuda::dft leaves a region of the right size and type unwritten, and points the header at new memory.

#include <opencv2/cudaarithm.hpp>

#include <cstdio>

int main() {
    const cv::cuda::GpuMat source(2, 2, CV_32FC2, cv::Scalar(1, 0));
    const cv::cuda::GpuMat whole(4, 4, CV_32FC2, cv::Scalar(0, 0));
    cv::cuda::GpuMat region = whole(cv::Rect(0, 0, 2, 2));
    cv::cuda::dft(source, region, source.size());
    const float dc = cv::Mat(whole).at<cv::Vec2f>(0, 0)[0];
    std::printf("the DC bin in the whole matrix should be 4; it is %g\n", dc);
    return dc == 4 ? 0 : 1;
}
