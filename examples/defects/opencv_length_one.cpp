// cv::cuda::dft throws on a length of 1, which cv::dft and cuFFT both take.

#include <opencv2/cudaarithm.hpp>

#include <cstdio>

int main() {
    const cv::cuda::GpuMat source(1, 1, CV_32FC2, cv::Scalar(1, 0));
    cv::cuda::GpuMat result;
    try {
        cv::cuda::dft(source, result, source.size());
    } catch (const cv::Exception& error) {
        std::printf("threw: %s\n", error.err.c_str());
        return 1;
    }
    return 0;
}
