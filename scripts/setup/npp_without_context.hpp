// CUDA 13's NPP keeps only the calls that take a stream context. OpenCV 4.10 uses the others, so the set-up
// defines each of them by NPP_WITHOUT_CONTEXT at the end of a copy of this header. None is in the DFT code.
#pragma once

#include <cuda_runtime.h>
#include <npp.h>

#include <cstddef>
#include <tuple>
#include <utility>

namespace npp_without_context {

inline cudaStream_t currentStream = nullptr;

inline NppStreamContext currentContext() {
    NppStreamContext context{};
    context.hStream = currentStream;
    cudaGetDevice(&context.nCudaDeviceId);
    const auto attribute = [&](cudaDeviceAttr which) {
        int value = 0;
        cudaDeviceGetAttribute(&value, which, context.nCudaDeviceId);
        return value;
    };
    context.nMultiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
    context.nMaxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    context.nMaxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
    context.nSharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
    context.nCudaDevAttrComputeCapabilityMajor = attribute(cudaDevAttrComputeCapabilityMajor);
    context.nCudaDevAttrComputeCapabilityMinor = attribute(cudaDevAttrComputeCapabilityMinor);
    cudaStreamGetFlags(currentStream, &context.nStreamFlags);
    return context;
}

template <auto Function, class Parameters, std::size_t... I>
NppStatus forward(std::tuple_element_t<I, Parameters>... arguments) {
    return Function(arguments..., currentContext());
}

template <auto Function, class Parameters, std::size_t... I>
constexpr auto forwarder(std::index_sequence<I...> /*all but the context*/) {
    using Pointer = NppStatus (*)(std::tuple_element_t<I, Parameters>...);
    return static_cast<Pointer>(&forward<Function, Parameters, I...>);
}

template <auto Function, class... Parameters> constexpr auto dropContext(NppStatus (* /*signature*/)(Parameters...)) {
    return forwarder<Function, std::tuple<Parameters...>>(std::make_index_sequence<sizeof...(Parameters) - 1>());
}

} // namespace npp_without_context

inline cudaStream_t nppGetStream() { return npp_without_context::currentStream; }

inline NppStatus nppSetStream(cudaStream_t stream) {
    npp_without_context::currentStream = stream;
    return NPP_SUCCESS;
}

#define NPP_WITHOUT_CONTEXT(withContext) npp_without_context::dropContext<withContext>(withContext)
