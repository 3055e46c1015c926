// cv::cuda::dft accepts a dft_size that is not its source's, and transforms another image.

#include <opencv2/cudaarithm.hpp>

#include <cstdio>

int main() {
    cv::cuda::GpuMat source = cv::cuda::createContinuous(6, 10, CV_32FC2);
    source.setTo(cv::Scalar(1, 0));
    cv::cuda::GpuMat result;
    try {
        cv::cuda::dft(source, result, cv::Size(source.rows, source.cols));
    } catch (const cv::Exception&) {
        return 0;
    }
    std::printf("a source of 6 rows and 10 columns gave %d rows and %d columns\n", result.rows, result.cols);
    return 1;
}
