#pragma once

#include "core/support/text.hpp"

namespace fftcheck::backends {

inline std::string cufftErrorName(int code) {
    // The names are looked up by number, since the enumerators come and go between versions.
    static const Strings names =
        words("SUCCESS INVALID_PLAN ALLOC_FAILED INVALID_TYPE INVALID_VALUE INTERNAL_ERROR EXEC_FAILED SETUP_FAILED "
              "INVALID_SIZE UNALIGNED_DATA INCOMPLETE_PARAMETER_LIST INVALID_DEVICE PARSE_ERROR NO_WORKSPACE "
              "NOT_IMPLEMENTED LICENSE_ERROR NOT_SUPPORTED MISSING_DEPENDENCY NVRTC_FAILURE NVJITLINK_FAILURE "
              "NVSHMEM_FAILURE");
    return static_cast<std::size_t>(code) < names.size() ? "CUFFT_" + names[code] : "unknown to fftcheck";
}

/// Says whether a message names one of the two errors that cuFFT gives when memory runs out.
inline bool namesCufftShortage(const std::string& message) {
    return message.find("ALLOC_FAILED") != std::string::npos || message.find("INTERNAL_ERROR") != std::string::npos;
}

} // namespace fftcheck::backends
