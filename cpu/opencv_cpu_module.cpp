#include "cpu/opencv_cpu.hpp"

fftcheck::Backend* fftcheckCreateBackend(const fftcheck::BackendSettings& /*settings*/) {
    return new fftcheck::OpenCvCpuBackend;
}
