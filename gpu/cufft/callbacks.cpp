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
    const auto attach = [&](const std::string& verb, Element element, const auto& fatbin, cufftXtCallbackType first) {
        // cuFFT numbers each verb's types in this order.
        const int variant = (element.complex ? 0 : 2) + (element.precision == Precision::f64 ? 1 : 0);
        const std::string symbol = verb + "CZRD"[variant];
        CUFFT_CALL(api, cufftXtSetJITCallback, handle, symbol.c_str(), fatbin, sizeof fatbin,
                   static_cast<cufftXtCallbackType>(first + variant), nullptr);
    };
    if (c.loadsByCallback()) {
        attach("load", inputLayout(c).element, load_callbacks, CUFFT_CB_LD_COMPLEX);
    }
    if (c.storesByCallback()) {
        attach("store", outputLayout(c).element, store_callbacks, CUFFT_CB_ST_COMPLEX);
    }
}

#else

std::string whyNoCallbacks(const CufftApi& /*api*/) { return "LTO callbacks need fftcheck built with CUDA 12.6"; }

void attachCallbacks(const CufftApi& /*api*/, cufftHandle /*handle*/, const Case& /*c*/) {}

#endif

} // namespace fftcheck
