#pragma once

#include "core/support/text.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <string>

namespace fftcheck::backends {

/// Returns the file that a function was really loaded from, with links resolved.
template <class Function> std::string libraryPathOf(Function* function) {
    Dl_info info{};
    if (dladdr(reinterpret_cast<void*>(function), &info) == 0) {
        return "";
    }
    std::error_code ignored;
    return std::filesystem::weakly_canonical(info.dli_fname, ignored).string();
}

/// Returns the version of a libcufft.so, with its build number. It is taken from the file's name, or else from the
/// record that pip keeps of a wheel. The text is empty if neither tells.
inline std::string cufftVersionOfFile(const std::filesystem::path& library) {
    std::string named = split(library.filename().string(), ".so.").back();
    if (split(named, ".").size() == 4) {
        return named;
    }
    // A wheel has it in nvidia/cufft/lib or nvidia/cu13/lib, and a CUDA 12 wheel may be installed beside another's.
    const std::string record =
        library.filename() == "libcufft.so." + named ? "nvidia_cufft*-" + named + ".*.dist-info" : "";
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(library.parent_path() / "../../..", absent)) {
        if (matchesGlob(entry.path().filename(), record)) {
            return split(entry.path().stem().string(), "-").back();
        }
    }
    return "";
}

} // namespace fftcheck::backends
