#include "core/case/multi_gpu.hpp"

#include "core/case/layout.hpp"
#include "core/numerics/array_utils.hpp"

namespace fftcheck {
inline namespace core {
namespace {

/// A layout may be stated, if it is the default one.
bool hasDefaultLayout(const Case& c) {
    Case unstated = c;
    unstated.in = unstated.out = {};
    const auto isSame = [](const Layout& a, const Layout& b) {
        return a.stride == b.stride && (a.dist == b.dist || a.batch == 1) &&
               std::equal(a.embed.begin() + 1, a.embed.end(), b.embed.begin() + 1);
    };
    return isSame(inputLayout(c), inputLayout(unstated)) && isSame(outputLayout(c), outputLayout(unstated));
}

std::optional<std::string> whyOneLineIsBeyondLimits(const Case& c) {
    const Index gpus = c.cufft.gpus;
    const Index shortest = gpus == 16 ? 1024 : gpus == 8 ? 128 : 64;
    if (c.kind != Kind::c2c || !isPowerOfTwo(gpus) || !isPowerOfTwo(c.points()) || c.points() < shortest) {
        return "one 1-D transform must be a C2C on 2, 4, 8 or 16 GPUs, of a power of two from 64, 64, 128 or 1024";
    }
    return std::nullopt;
}

std::optional<std::string> whyOneGridIsBeyondLimits(const Case& c) {
    const auto [shortest, longest] = std::minmax_element(c.shape.begin(), c.shape.end());
    if (*shortest < shortestDistributedAxis || (c.isRealTransform() && c.shape.back() % 2 != 0)) {
        return "one transform on several GPUs needs 32 points on each axis, and an even last axis if it is real";
    }
    if (largestPrimeFactor(c.shape) > largestKernelPrime && *longest > (c.precision == Precision::f64 ? 2048 : 4096)) {
        return "on several GPUs, a prime factor above 127 needs axes of at most 4096 points, or 2048 in f64";
    }
    return std::nullopt;
}

} // namespace

bool isShuffledLine(const Case& c) { return c.cufft.shuffled && squeezed(c.shape).size() == 1; }

bool hasPermutedOutput(const Case& c) {
    return c.cufft.gpus > 1 && c.batch == 1 && c.kind != Kind::c2r && (!c.cufft.shuffled || isShuffledLine(c));
}

std::optional<std::string> whyNotOnSeveralGpus(const Case& c) {
    if (c.cufft.gpus == 1) {
        return std::nullopt;
    }
    if (c.gpu.stream || c.cufft.graph || c.cufft.callback != Callback::none || c.cufft.work == WorkArea::shared) {
        return "fftcheck gives a plan on several GPUs no stream, graph, callback or shared work area";
    }
    if (!hasDefaultLayout(c) || c.in.offset + c.out.offset > 0) {
        return "cufftXtMemcpy copies only arrays with the default layout, into memory that cuFFT allocates";
    }
    if (c.batch == 1 && !c.inplace) {
        return "one transform on several GPUs is always in place";
    }
    if (c.batch > 1 && c.cufft.shuffled) {
        return "each member of a batch is on one GPU, so it has no permuted order";
    }
    return std::nullopt;
}

std::optional<std::string> whyBeyondMultiGpuLimits(const Case& c) {
    if (c.cufft.gpus == 1) {
        return std::nullopt;
    }
    if (c.cufft.gpus > mostGpusInPlan || is16Bit(c.precision)) {
        return "several GPUs means at most 16, in f32 or f64";
    }
    if (c.cufft.reorder && !hasPermutedOutput(c)) {
        return "the copy between GPUs restores the natural order, which this output has already";
    }
    if (c.batch > 1) {
        return std::nullopt;
    }
    return c.shape.size() == 1 ? whyOneLineIsBeyondLimits(c) : whyOneGridIsBeyondLimits(c);
}

} // namespace core
} // namespace fftcheck
