#pragma once

#include "gpu/cufft/api.hpp"

namespace fftcheck::gpu {

/// A library that cuFFT loads by name when it needs it. It stays loaded.
struct Companion {
    /// Null if it could not be loaded.
    void* handle = nullptr;
    /// As CUDA's, such as "12.9".
    std::string version;
    std::string path;
    std::string whyMissing;

    template <class Function> Function* function(const char* name) const {
        return reinterpret_cast<Function*>(symbol(name));
    }
    /// Throws std::runtime_error if there is none of that name.
    void* symbol(const char* name) const;
};

/// NVRTC, which compiles callbacks, and nvJitLink, with which cuFFT links them. Once these are loaded, they are the
/// ones that cuFFT gets.
struct Companions {
    /// For a cuFFT that the user chose, those installed with it come before the ones that the loader would find.
    Companions(const CufftApi& cufft, bool chosenByUser);

    Facts facts() const;

    Companion nvrtc;
    Companion nvJitLink;
};

} // namespace fftcheck::gpu
