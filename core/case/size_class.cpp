#include "core/case/size_class.hpp"

namespace fftcheck {
inline namespace core {

const std::vector<Shape>& cameraShapes() {
    static const std::vector<Shape> shapes{{120, 160},   {144, 176},   {240, 320},   {260, 346},   {480, 640},
                                           {480, 752},   {494, 659},   {512, 640},   {720, 1280},  {768, 1366},
                                           {964, 1292},  {1080, 1920}, {1088, 1456}, {1216, 1936}, {1544, 2064},
                                           {1944, 2592}, {2160, 3840}, {2464, 3280}, {3040, 4056}, {5364, 7716}};
    return shapes;
}

SizeClass sizeClassOf(Index length) {
    const Index factor = largestPrimeFactor(length);
    if (length <= longestTinyLength) {
        return SizeClass::tiny;
    }
    if (factor == 2) {
        return SizeClass::powerOfTwo;
    }
    if (factor == length) {
        return length <= largestKernelPrime ? SizeClass::smallPrime : SizeClass::largePrime;
    }
    if (factor > largestKernelPrime) {
        return SizeClass::largeFactor;
    }
    if (factor <= 7) {
        return SizeClass::smooth;
    }
    return length % 2 == 1 ? SizeClass::odd : SizeClass::other;
}

SizeClass sizeClassOf(const Shape& shape) {
    for (const Shape& frame : cameraShapes()) {
        if (std::is_permutation(frame.begin(), frame.end(), shape.begin(), shape.end())) {
            return SizeClass::camera;
        }
    }
    return sizeClassOf(*std::max_element(shape.begin(), shape.end()));
}

} // namespace core
} // namespace fftcheck
