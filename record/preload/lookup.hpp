#pragma once

namespace fftcheck {

/// A function of the program's own cuFFT.
struct RealFunction {
    void* address = nullptr;
    /// Tells one cuFFT from another in the same process.
    const void* library = nullptr;
};

/// What the code at `caller` would have reached by `name`, which must be a literal, had we not been preloaded.
RealFunction realFunction(const char* name, const void* caller);

} // namespace fftcheck
