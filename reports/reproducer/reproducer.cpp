#include "reports/reproducer/reproducer.hpp"

#include "backends/interface/built_in.hpp"
#include "core/case/case_text.hpp"
#include "core/case/layout.hpp"
#include "core/numerics/limits.hpp"
#include "reports/reproducer/library_calls.hpp"
#include "reports/reproducer/two_operands.hpp"

namespace fftcheck::reports {
namespace {

constexpr const char* onDevice =
    R"(Scalar* allocate(size_t count) { Scalar* p; CHECK(cudaMalloc(&p, count * sizeof *p)); return p; }
void copy(void* to, const void* from, size_t count) { CHECK(cudaMemcpy(to, from, count * sizeof(Scalar), cudaMemcpyDefault)); })";
constexpr const char* onHost = R"(Scalar* allocate(size_t count) { return new Scalar[count]; }
void copy(void* to, const void* from, size_t count) { std::memcpy(to, from, count * sizeof(Scalar)); })";

/// Words between at signs are filled in.
constexpr const char* program = R"(// @CASE@
// Build: @BUILD@
// It compares with a DFT by the definition, and exits 0 only if the values are right and nothing else was written.
@INCLUDES@
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define CHECK(call) if (int code = (call)) { std::printf("%s gave %d\n", #call, code); std::exit(1); }
using Scalar = @SCALAR@;
using Value = std::complex<long double>;
@MEMORY@

void transform(Scalar* in, Scalar* out) {
@TRANSFORM@
}

const long long shape[] = {@SHAPE@}, points = shape[0] * shape[1] * shape[2], batch = @BATCH@, guard = 4096;
const bool inPlace = @IN_PLACE@, fromSpectrum = @C2R@, mayChangeInput = @MAY_CHANGE@, tryNan = @TRY_NAN@;
struct Side {
    long long length, rows, pitch, stride, dist, offset, scalars;
    long long count() const { return shape[0] * shape[1] * length; }
    long long at(long long member, long long i) const {
        const long long row = i / length / shape[1] * rows + i / length % shape[1];
        return guard + scalars * (offset + member * dist + (row * pitch + i % length) * stride);
    }
};
const Side in{@IN@}, out{@OUT@};

int main() {
    // Noise at every point of a small case, and at fewer of a large one, so that the sums below stay quick.
    const long long taps = std::max(1LL, std::min(points, 10000000 / (points * batch)));
    const Side &signal = fromSpectrum ? out : in, &spectrum = fromSpectrum ? in : out;
    const long long size = 2 * guard + @SCALARS@;
    std::vector<Value> x(size / signal.scalars + 1), X(size / 2 + 1); // by position in the buffer
    for (long long member = 0; member < batch; ++member) for (long long t = 0; t < taps; ++t) {
        const auto noise = [] { return (std::rand() % 128 - 63.5L) / 64 * @AMPLITUDE@; }; // exact in any precision
        x[signal.at(member, t * (points / taps)) / signal.scalars] = {noise(), signal.scalars == 2 ? noise() : 0};
    }
    for (long long member = 0; member < batch; ++member) for (long long k = 0; k < spectrum.count(); ++k) {
        Value sum;
        for (long long t = 0, i = 0; t < taps; i = ++t * (points / taps)) {
            const long long row = k / spectrum.length, from = i / shape[2];
            const long double turns = (long double)(row / shape[1] * (from / shape[1]) % shape[0]) / shape[0] +
                (long double)(row % shape[1] * (from % shape[1]) % shape[1]) / shape[1] +
                (long double)(k % spectrum.length * (i % shape[2]) % shape[2]) / shape[2];
            sum += x[signal.at(member, i) / signal.scalars] * std::polar(1.0L, @SIGN@2 * std::acos(-1.0L) * turns);
        }
        X[spectrum.at(member, k) / 2] = sum;
    }

    const std::vector<Scalar> blank(size, Scalar(NAN));
    Scalar *source = allocate(size), *target = inPlace ? source : allocate(size);
    int faults = 0;
    for (int run = 1; run <= (tryNan ? 3 : 2); ++run) {
        const long long members = run == 3 ? batch - 1 : batch; // the third run leaves NaN in the last
        std::vector<Scalar> input = blank, inputAfter = blank, output = blank;
        for (long long m = 0; m < members; ++m) for (long long i = 0; i < in.count(); ++i) {
            const Value v = (fromSpectrum ? X : x)[in.at(m, i) / in.scalars];
            for (int part = 0; part < in.scalars; ++part) input[in.at(m, i) + part] = Scalar(double(part ? v.imag() : v.real()));
        }
        copy(target, blank.data(), size);
        copy(source, input.data(), size);
        transform(source + in.at(0, 0), target + out.at(0, 0));
        copy(inputAfter.data(), source, size);
        copy(output.data(), target, size);

        long double error = 0, norm = 0;
        for (long long m = 0; m < batch; ++m) for (long long i = 0; i < out.count(); ++i) {
            const Value v = (fromSpectrum ? x : X)[out.at(m, i) / out.scalars] * @GAIN@L;
            for (int part = 0; part < out.scalars; ++part) {
                const long double right = part ? v.imag() : v.real(), off = double(output[out.at(m, i) + part]) - right;
                if (m < members) error += off * off, norm += right * right;
                output[out.at(m, i) + part] = blank[0];
            }
        }
        for (long long m = 0; inPlace && m < batch; ++m) for (long long i = 0; i < in.count(); ++i)
            for (int part = 0; part < in.scalars; ++part) output[in.at(m, i) + part] = blank[0];
        long long stray = 0;
        for (const Scalar& value : output) stray += std::memcmp(&value, &blank[0], sizeof value) != 0;
        const bool changed = !inPlace && !mayChangeInput && std::memcmp(input.data(), inputAfter.data(), size * sizeof(Scalar)) != 0;
        const double relative = double(std::sqrt(error / norm)), limit = @LIMIT@;
        std::printf("run %d: error %.1e (limit %.1e), %lld stray writes%s\n", run, relative, limit, stray, changed ? ", input overwritten" : "");
        faults += !(relative <= limit) || stray > 0 || changed;
    }
    std::puts(faults ? "DEFECT" : "right");
    return faults > 0;
}
)";

Shape threeAxes(Shape shape) {
    shape.insert(shape.begin(), 3 - shape.size(), 1);
    return shape;
}

std::string sideText(const Layout& side) {
    const Shape embed = threeAxes(side.embed);
    return fmt::format("{}, {}, {}, {}, {}, {}, {}", side.dims.back(), embed[1], embed[2], side.stride, side.dist,
                       side.offset, side.element.scalars());
}

} // namespace

std::string whyNoReproducer(const Case& c, const std::string& backend) {
    const Api api = backends::descriptorOf(backend).api;
    if (!backends::descriptorOf(backend).hasReproducers) {
        return fmt::format("no reproducer for '{}': expected cufft, opencv or fftw", backend);
    }
    const auto lacks = [&](const char* expected) {
        return fmt::format("no reproducer for '{}' on {}: expected {}", caseText(c), backend, expected);
    };
    if (!c.hasRightAnswer()) {
        return lacks("a case with a right answer");
    }
    if ((!c.isTransform() && api != Api::opencvGpu) || (c.cufft.callback != Callback::none && api != Api::cufft)) {
        return lacks(c.isTransform() ? "--backend cufft" : "--backend opencv");
    }
    if (api == Api::opencvGpu &&
        (c.precision != Precision::f32 || c.shape.size() > 2 || (c.shape.size() > 1 && c.batch > 1))) {
        return lacks("one f32 matrix");
    }
    return "";
}

Reproducer makeReproducer(const Case& c, const std::string& backend, bool crossTalk) {
    if (!c.isTransform()) {
        return {".cu", twoOperandProgram(c)};
    }
    const backends::BackendDescriptor& descriptor = backends::descriptorOf(backend);
    const Api api = descriptor.api;
    const bool gpu = descriptor.onGpu;
    const LibraryCalls calls = api == Api::fftw ? fftwCalls(c) : api == Api::opencvGpu ? opencvCalls(c) : cufftCalls(c);
    const Layout in = inputLayout(c);
    const Layout out = outputLayout(c);
    const bool c2r = c.kind == Kind::c2r;
    const auto flag = [](bool value) { return value ? "true" : "false"; };
    Case onNoise = c;
    onNoise.data.input = Input::noise;
    // A c2r's input is a rounded spectrum, which adds u.
    const double limit = errorLimit(descriptor.errorModel, onNoise) + (c2r ? unitRoundoff(c.precision) : 0);
    const double amplitude = c.precision == Precision::f16 && c.points() > 1 << 14 ? 1.0 / 64 : 1;

    const std::string extension = gpu ? ".cu" : ".cpp";
    const std::vector<std::pair<const char*, std::string>> parts{
        {"CASE", fmt::format("fftcheck case \"{}\" --backend {}", caseText(c), backend)},
        {"BUILD",
         fmt::format("{} -std=c++17 -O2 -o repro THIS_FILE{} {}", gpu ? "nvcc" : "g++", extension, calls.buildFlags)},
        {"INCLUDES", calls.includes + (gpu ? "#include <cuda_runtime.h>" : "")},
        {"SCALAR", words("__half __nv_bfloat16 float double")[static_cast<int>(c.precision)]},
        {"MEMORY", gpu ? onDevice : onHost},
        {"TRANSFORM", calls.transform},
        {"SHAPE", join(split(shapeText(threeAxes(c.shape)), "x"), ", ")},
        {"BATCH", std::to_string(c.batch)},
        {"IN_PLACE", flag(c.inplace)},
        {"C2R", flag(c2r)},
        {"MAY_CHANGE", flag(c2r && api != Api::opencvGpu)},
        {"TRY_NAN", flag(crossTalk && c.batch > 1)},
        {"IN", sideText(in)},
        {"OUT", sideText(out)},
        {"SCALARS", std::to_string(std::max(in.extentBytes(), out.extentBytes()) / scalarBytes(c.precision))},
        {"AMPLITUDE", fmt::format("{}", amplitude)},
        {"SIGN", c.inverse ? "+" : "-"},
        {"GAIN", fmt::format("{:.20e}", gainOf(c) * (c2r ? c.points() : 1))},
        {"LIMIT", fmt::format("{:.3e}", limit)}};
    return {extension, filledIn(program, parts)};
}

} // namespace fftcheck::reports
