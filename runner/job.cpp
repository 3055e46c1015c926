#include "runner/job.hpp"

#include "core/layout.hpp"

namespace fftcheck {

bool needsWholeGpu(const std::string& check) { return check == "memory" || check.find(':') != std::string::npos; }

Footprint footprintOf(const Job& job, bool onGpu) {
    const Case& c = job.subject;
    const Layout in = inputLayout(c);
    const Layout out = outputLayout(c);
    const Index data = std::max(in.count() * in.element.bytes(), out.count() * out.element.bytes());
    const Index largerBuffer = std::max(in.extentBytes(), out.extentBytes());
    const Index buffers = c.inplace ? largerBuffer : in.extentBytes() + out.extentBytes();
    // Bluestein's algorithm pads each axis to more than twice its length, in complex numbers.
    const Index work = largestPrimeFactor(c.shape) > largestKernelPrime ? 6 * data : data;
    const Index reference = data * in.element.wider().bytes() / in.element.bytes();

    // In executions held at once, and in arrays on the host besides the reference's two.
    Index executions = 0;
    Index arrays = 0;
    for (const auto& check : job.checks) {
        const bool simple = check == "accuracy" || check == "round-trip" || check == "memory" || check == "fftshift" ||
                            check == "measure:time";
        if (check == "outer-product") {
            executions = std::max<Index>(executions, job.checks.size() > 1 ? 2 : 1);
        } else if (check != "measure:memory" && check != "optimal-size") {
            executions = std::max<Index>(executions, check == "threads" ? 5 : check == "accuracy" ? 1 : 2);
            arrays = std::max<Index>(arrays, simple ? 3 : 8);
        }
    }
    const Index library = executions * (buffers + work);
    const Index host = arrays == 0 ? 0 : arrays * data + 2 * reference + largerBuffer;
    // FFTW and cv::dft transform a few rows at a time, and need next to no work area.
    return onGpu ? Footprint{host, library} : Footprint{host + executions * buffers, 0};
}

double defaultTimeout(const Job& job) {
    const double secondsPerElement = job.checks == Strings{"outer-product"} ? 5e-8 : 1e-5;
    return job.secondsToCompile + secondsPerElement * static_cast<double>(job.subject.elements());
}

} // namespace fftcheck
