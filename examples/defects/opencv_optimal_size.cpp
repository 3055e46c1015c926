// getOptimalDFTSize skips every multiple of 3^15.

#include <opencv2/core.hpp>

#include <cstdio>

int main() {
    const int size = cv::getOptimalDFTSize(14348907);
    std::printf("getOptimalDFTSize(3^15 = 14348907) is %d\n", size);
    return size == 14348907 ? 0 : 1;
}
