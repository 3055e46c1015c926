// cv::cuda::dft throws when its OutputArray is a cv::Mat, which the rest of cudaarithm takes.

#include <opencv2/cudaarithm.hpp>

#include <cstdio>

int main() {
    const cv::cuda::GpuMat source(1, 2, CV_32FC2, cv::Scalar(1, 0));
    cv::Mat result;
    cv::cuda::mulSpectrums(source, source, result, 0);
    try {
        cv::cuda::dft(source, result, source.size());
    } catch (const cv::Exception& error) {
        std::printf("threw: %s\n", error.err.c_str());
        return 1;
    }
    return 0;
}
