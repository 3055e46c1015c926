// mulSpectrums, like DFT_SCALE, throws on more rows than 65535 blocks of 8 threads cover.

#include <opencv2/cudaarithm.hpp>

#include <cstdio>

int main() {
    const cv::cuda::GpuMat source = cv::cuda::createContinuous(524281, 1, CV_32FC2);
    cv::cuda::GpuMat result;
    cv::cuda::mulSpectrums(source.rowRange(0, 524280), source.rowRange(0, 524280), result, 0);
    try {
        cv::cuda::mulSpectrums(source, source, result, 0);
    } catch (const cv::Exception& error) {
        std::printf("threw: %s\n", error.err.c_str());
        return 1;
    }
    return 0;
}
