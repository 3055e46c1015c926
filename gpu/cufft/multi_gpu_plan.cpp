#include "gpu/cufft/multi_gpu_plan.hpp"

#include "core/case/multi_gpu.hpp"
#include "core/numerics/array_utils.hpp"

#include <numeric>

namespace fftcheck::gpu {
namespace {

constexpr Index guardBytes = 4096;
/// Bytes of this value read as NaN in every precision.
constexpr int poison = 0xff;
/// A guard has another value, so that a copy of poison into it shows.
constexpr int guardValue = 0xfe;

std::vector<int> devicesFor(const Case& c, int firstDevice) {
    int count = 0;
    CUDA_CALL(cudaGetDeviceCount, &count);
    std::vector<int> devices(c.cufft.gpus);
    for (std::size_t gpu = 0; gpu < devices.size(); ++gpu) {
        devices[gpu] = (firstDevice + static_cast<int>(gpu)) % count;
    }
    return devices;
}

void createOn(const CufftApi& api, std::vector<int> devices, CufftHandle& handle) {
    handle.create();
    CUDA_CALL(cudaSetDevice, devices.front());
    CUFFT_CALL(api, cufftXtSetGPUs, handle.get(), static_cast<int>(devices.size()), devices.data());
}

Index bytesOnFirstDevice(const std::vector<std::size_t>& sizes, const std::vector<int>& devices) {
    Index bytes = 0;
    for (std::size_t gpu = 0; gpu < sizes.size(); ++gpu) {
        if (sizes[gpu] == CufftPlanArgs::noSize) {
            throw backends::LibraryError("asking for the work sizes", 0, fmt::format("GPU {} got none", gpu));
        }
        bytes += devices[gpu] == devices.front() ? static_cast<Index>(sizes[gpu]) : 0;
    }
    return bytes;
}

/// Returns the size of one side's array on the host. In place, the rows of a real side are padded.
Index hostBytes(Case c, Layout (*layoutOf)(const TransformSpec&)) {
    c.in = c.out = {};
    const Layout layout = layoutOf(c);
    return layout.batch * layout.dist * layout.element.bytes();
}

/// Returns a copy of the operand, and then a guard that is long enough for all that the descriptor holds.
Bytes copyToHost(const std::byte* operand, Index bytes, const cudaLibXtDesc& descriptor) {
    const cudaXtDesc& parts = *descriptor.descriptor;
    const auto held = static_cast<Index>(std::accumulate(parts.size, parts.size + parts.nGPUs, std::size_t{0}));
    Bytes array(std::max(bytes, held) + guardBytes);
    std::fill(array.data() + bytes, array.data() + array.size(), std::byte{guardValue});
    CUDA_CALL(cudaMemcpy, array.data(), operand, bytes, cudaMemcpyDeviceToHost);
    return array;
}

bool isGuardIntact(const Bytes& array, Index start) {
    return std::all_of(array.data() + start, array.data() + array.size(),
                       [](std::byte value) { return value == std::byte{guardValue}; });
}

} // namespace

MultiGpuPlan::MultiGpuPlan(const CufftApi& api, const Case& c, int firstDevice)
    : _api(api), _case(c), _args(api, c), _devices(devicesFor(c, firstDevice)), _handle(api) {
    createOn(api, _devices, _handle);
    if (c.cufft.work == WorkArea::caller) {
        CUFFT_CALL(api, cufftSetAutoAllocation, _handle.get(), 0);
    }
    _args.makePlan(_handle.get());
    bytesOnFirstDevice(_args.workSizes(), _devices); // This throws unless every GPU has a size.
    if (c.cufft.work == WorkArea::caller) {
        attachWorkAreas();
    }
    CUDA_CALL(cudaSetDevice, firstDevice);
}

backends::WorkEstimates MultiGpuPlan::estimate(const CufftApi& api, const Case& c, int firstDevice) {
    const std::vector<int> devices = devicesFor(c, firstDevice);
    CufftHandle handle(api);
    createOn(api, devices, handle);
    CufftPlanArgs args(api, c);
    args.getSizes(handle.get());
    CUDA_CALL(cudaSetDevice, firstDevice);
    return {std::nullopt, bytesOnFirstDevice(args.workSizes(), devices)};
}

Index MultiGpuPlan::workSize() const { return bytesOnFirstDevice(_args.workSizes(), _devices); }

bool MultiGpuPlan::change(Change what) {
    if (what == Change::otherDirection) {
        _case.inverse = !_case.inverse;
    }
    return what == Change::otherDirection;
}

void MultiGpuPlan::onEachGpu(const std::function<void(std::size_t)>& use) const {
    try {
        for (std::size_t gpu = 0; gpu < _devices.size(); ++gpu) {
            CUDA_CALL(cudaSetDevice, _devices[gpu]);
            use(gpu);
        }
    } catch (...) {
        cudaSetDevice(_devices.front());
        throw;
    }
    CUDA_CALL(cudaSetDevice, _devices.front());
}

void MultiGpuPlan::waitForGpus() const {
    onEachGpu([](std::size_t /*gpu*/) { checkCuda(cudaDeviceSynchronize(), "cudaDeviceSynchronize"); });
}

void MultiGpuPlan::attachWorkAreas() {
    std::vector<void*> areas;
    onEachGpu([&](std::size_t gpu) {
        _workAreas.push_back(allocateOnDevice(static_cast<Index>(_args.workSizes()[gpu]) + guardBytes));
        areas.push_back(_workAreas.back().get());
    });
    CUFFT_CALL(_api, cufftXtSetWorkArea, _handle.get(), areas.data());
}

void MultiGpuPlan::poisonWorkAreas() {
    onEachGpu([&](std::size_t gpu) {
        CUDA_CALL(cudaMemset, _workAreas[gpu].get(), poison, _args.workSizes()[gpu]);
        CUDA_CALL(cudaMemset, _workAreas[gpu].get() + _args.workSizes()[gpu], guardValue, guardBytes);
    });
}

void MultiGpuPlan::inspectWorkAreas() {
    Bytes guard(guardBytes);
    onEachGpu([&](std::size_t gpu) {
        const std::size_t size = _args.workSizes()[gpu];
        CUDA_CALL(cudaMemcpy, guard.data(), _workAreas[gpu].get() + size, guardBytes, cudaMemcpyDeviceToHost);
        if (!isGuardIntact(guard, 0)) {
            _strayWrite = fmt::format("wrote past the work area of {} bytes on GPU {} of the plan", size, gpu);
        }
    });
}

cufftXtSubFormat MultiGpuPlan::inputFormat() const {
    if (_case.batch > 1) {
        return _case.inplace ? CUFFT_XT_FORMAT_INPLACE : CUFFT_XT_FORMAT_INPUT;
    }
    if (isShuffledLine(_case)) {
        return CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED;
    }
    // A C2R takes its input in the order in which an R2C leaves its output.
    return _case.cufft.shuffled || _case.kind == Kind::c2r ? CUFFT_XT_FORMAT_INPLACE_SHUFFLED : CUFFT_XT_FORMAT_INPLACE;
}

MultiGpuPlan::Descriptor MultiGpuPlan::allocate(cufftXtSubFormat format) {
    cudaLibXtDesc* made = nullptr;
    CUFFT_CALL(_api, cufftXtMalloc, _handle.get(), &made, format);
    Descriptor descriptor(made, _api.cufftXtFree);
    const cudaXtDesc& parts = *made->descriptor;
    onEachGpu([&](std::size_t gpu) {
        if (static_cast<int>(gpu) >= parts.nGPUs || parts.size[gpu] == 0) {
            return;
        }
        if (parts.GPUs[gpu] != _devices[gpu]) {
            throw backends::LibraryError("cufftXtMalloc", 0,
                                         fmt::format("part {} is on device {}, and device {} was named for it", gpu,
                                                     parts.GPUs[gpu], _devices[gpu]));
        }
        const std::vector unwritten((parts.size[gpu] + 1) / 2, backends::Poison::output);
        CUDA_CALL(cudaMemcpy, parts.data[gpu], unwritten.data(), parts.size[gpu], cudaMemcpyHostToDevice);
    });
    waitForGpus();
    return descriptor;
}

void MultiGpuPlan::callExec(cudaLibXtDesc* in, cudaLibXtDesc* out) {
    const cufftHandle plan = _handle.get();
    const int direction = _case.isInverse() ? CUFFT_INVERSE : CUFFT_FORWARD;
    if (_args.planner() == Planner::xt) {
        return CUFFT_CALL(_api, cufftXtExecDescriptor, plan, in, out, direction);
    }
    switch (_args.type()) {
    case CUFFT_C2C:
        return CUFFT_CALL(_api, cufftXtExecDescriptorC2C, plan, in, out, direction);
    case CUFFT_R2C:
        return CUFFT_CALL(_api, cufftXtExecDescriptorR2C, plan, in, out);
    case CUFFT_C2R:
        return CUFFT_CALL(_api, cufftXtExecDescriptorC2R, plan, in, out);
    case CUFFT_Z2Z:
        return CUFFT_CALL(_api, cufftXtExecDescriptorZ2Z, plan, in, out, direction);
    case CUFFT_D2Z:
        return CUFFT_CALL(_api, cufftXtExecDescriptorD2Z, plan, in, out);
    case CUFFT_Z2D:
        return CUFFT_CALL(_api, cufftXtExecDescriptorZ2D, plan, in, out);
    }
}

void MultiGpuPlan::readNaturalOrder(const cudaLibXtDesc& from, std::byte* to, Index bytes) const {
    // The GPUs share the members of a batch, or else the slowest axis that is longer than 1. The first ones take what
    // is left over.
    const Index slices = _case.batch > 1 ? _case.batch : squeezed(outputDims(_case)).front();
    const Index gpus = _case.cufft.gpus;
    waitForGpus();
    onEachGpu([&](std::size_t gpu) {
        const Index part = (slices / gpus + (static_cast<Index>(gpu) < slices % gpus ? 1 : 0)) * (bytes / slices);
        // What a part that is too small lacks stays unwritten, and so is a wrong value.
        if (const Index held = std::min(part, static_cast<Index>(from.descriptor->size[gpu])); held > 0) {
            CUDA_CALL(cudaMemcpy, to, from.descriptor->data[gpu], held, cudaMemcpyDeviceToHost);
        }
        to += part;
    });
}

double MultiGpuPlan::timedExecute(const backends::Operands& operands) {
    const cufftHandle plan = _handle.get();
    if (!_workAreas.empty()) {
        poisonWorkAreas();
    }
    const Descriptor in = allocate(inputFormat());
    const Descriptor apart = _case.inplace ? Descriptor(nullptr, nullptr) : allocate(CUFFT_XT_FORMAT_OUTPUT);
    cudaLibXtDesc* out = apart ? apart.get() : in.get();
    Bytes input = copyToHost(operands.in, hostBytes(_case, inputLayout), *in);
    const Index outputBytes = hostBytes(_case, outputLayout);
    Bytes output = copyToHost(operands.out, outputBytes, *out);

    CUFFT_CALL(_api, cufftXtMemcpy, plan, in.get(), input.data(), CUFFT_COPY_HOST_TO_DEVICE);
    const double seconds = secondsTaken([&] {
        callExec(in.get(), out);
        waitForGpus();
    });
    if (_case.cufft.reorder) {
        const Descriptor natural = allocate(_case.inplace ? CUFFT_XT_FORMAT_INPLACE : CUFFT_XT_FORMAT_OUTPUT);
        checkCufft(_api.cufftXtMemcpy(plan, natural.get(), out, CUFFT_COPY_DEVICE_TO_DEVICE),
                   "cufftXtMemcpy from device to device");
        readNaturalOrder(*natural, output.data(), outputBytes);
    } else {
        CUFFT_CALL(_api, cufftXtMemcpy, plan, output.data(), out, CUFFT_COPY_DEVICE_TO_HOST);
    }

    CUDA_CALL(cudaSetDevice, _devices.front());
    CUDA_CALL(cudaMemcpy, operands.out, output.data(), outputBytes, cudaMemcpyHostToDevice);
    if (!isGuardIntact(output, outputBytes)) {
        _strayWrite = fmt::format("cufftXtMemcpy wrote past the host's array of {} bytes", outputBytes);
    }
    if (!_workAreas.empty()) {
        inspectWorkAreas();
    }
    return seconds;
}

} // namespace fftcheck::gpu
