#include "gpu/cufft/callbacks.hpp"

#include "core/layout.hpp"

#ifdef FFTCHECK_CALLBACK_FATBINS
namespace {
// Written by bin2c from load_callbacks.cu and store_callbacks.cu.
#include "load_callbacks.inc"
#include "store_callbacks.inc"
} // namespace
#endif

namespace fftcheck {

#ifdef FFTCHECK_CALLBACK_FATBINS

std::string whyNoCallbacks(const CufftApi& api) {
    return api.cufftXtSetJITCallback != nullptr ? "" : "LTO callbacks need cuFFT 11.3";
}

void attachCallbacks(const CufftApi& api, cufftHandle handle, const Case& c) {
    // In the order of cufftXtCallbackType. cuFFT keeps the name's address until it plans.
    static constexpr const char* symbols[] = {"loadC",  "loadZ",  "loadR",  "loadD",
                                              "storeC", "storeZ", "storeR", "storeD"};
    const auto attach = [&](cufftXtCallbackType first, Element element, const auto& fatbin) {
        const int type = first + (element.complex ? 0 : 2) + (element.precision == Precision::f64 ? 1 : 0);
        CUFFT_CALL(api, cufftXtSetJITCallback, handle, symbols[type], fatbin, sizeof fatbin,
                   static_cast<cufftXtCallbackType>(type), nullptr);
    };
    if (c.loadsByCallback()) {
        attach(CUFFT_CB_LD_COMPLEX, inputLayout(c).element, load_callbacks);
    }
    if (c.storesByCallback()) {
        attach(CUFFT_CB_ST_COMPLEX, outputLayout(c).element, store_callbacks);
    }
}

#else

std::string whyNoCallbacks(const CufftApi& /*api*/) { return "LTO callbacks need fftcheck built with CUDA 12.6"; }

void attachCallbacks(const CufftApi& /*api*/, cufftHandle /*handle*/, const Case& /*c*/) {}

#endif

} // namespace fftcheck
