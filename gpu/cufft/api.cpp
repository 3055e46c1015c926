#include "gpu/cufft/api.hpp"

#include "backends/interface/cufft_errors.hpp"
#include "backends/interface/cufft_releases.hpp"
#include "backends/interface/library_path.hpp"
#include "build_config.hpp"

namespace fftcheck::gpu {
namespace {

void* openCufft(const std::string& library) {
    Strings candidates{library};
    if (library.empty()) {
        // The soname follows cuFFT's major version, not CUDA's. The loader's choice comes before our toolkit's.
        const std::string built = fmt::format("libcufft.so.{}", CUFFT_VER_MAJOR);
        candidates = {built, FFTCHECK_CUDA_LIBRARY_DIR "/" + built, "libcufft.so.12", "libcufft.so.11",
                      "libcufft.so.10"};
    }
    std::string firstError;
    for (const auto& candidate : candidates) {
        if (void* handle = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL)) {
            return handle;
        }
        firstError = firstError.empty() ? dlerror() : firstError;
    }
    throw std::runtime_error("cuFFT cannot be loaded: " + firstError);
}

template <class Function> bool bind(void* library, const char* name, Function*& function) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    return function != nullptr;
}

} // namespace

CufftApi::CufftApi(const std::string& library) {
    void* handle = openCufft(library);
    const auto require = [&](const char* name, auto& function) {
        if (!bind(handle, name, function)) {
            throw std::runtime_error(fmt::format("'{}' is not a usable cuFFT: it has no {}", library, name));
        }
    };
#define FFTCHECK_REQUIRE(name) require(#name, name);
    FFTCHECK_CUFFT_FUNCTIONS(FFTCHECK_REQUIRE)
#undef FFTCHECK_REQUIRE
    // In the 11.x series, the plain name belongs to a preview with other parameters.
    int major = 0;
    cufftGetProperty(MAJOR_VERSION, &major);
    bind(handle, major >= 12 ? "cufftXtSetJITCallback" : "__cufftXtSetJITCallback_12_7", cufftXtSetJITCallback);
}

std::string CufftApi::version() const {
    Strings numbers;
    for (const auto part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
        int number = 0;
        CUFFT_CALL(*this, cufftGetProperty, part, &number);
        numbers.push_back(std::to_string(number));
    }
    // The library itself does not say its build number.
    const std::string reported = join(numbers, ".");
    const std::string named = backends::cufftVersionOfFile(path());
    return startsWith(named, reported + ".") ? named : reported;
}

std::string CufftApi::path() const { return backends::libraryPathOf(cufftCreate); }

Facts CufftApi::facts() const {
    return {{"cufft_version", version()}, {"cufft_cuda", backends::cudaOfCufft(version())}, {"cufft_path", path()}};
}

void checkCufft(cufftResult status, const char* call) {
    if (status != CUFFT_SUCCESS) {
        const std::string name = backends::cufftErrorName(status);
        throw backends::LibraryError(call, status, name,
                                     backends::namesCufftShortage(name) ? backends::Shortage::ifMemoryIsLow
                                                                        : backends::Shortage::no);
    }
}

} // namespace fftcheck::gpu
