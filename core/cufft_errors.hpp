#pragma once

#include "core/text.hpp"

namespace fftcheck {

inline std::string cufftErrorName(int code) {
    // By number, since the enumerators come and go between versions.
    static const Strings names =
        words("SUCCESS INVALID_PLAN ALLOC_FAILED INVALID_TYPE INVALID_VALUE INTERNAL_ERROR EXEC_FAILED SETUP_FAILED "
              "INVALID_SIZE UNALIGNED_DATA INCOMPLETE_PARAMETER_LIST INVALID_DEVICE PARSE_ERROR NO_WORKSPACE "
              "NOT_IMPLEMENTED LICENSE_ERROR NOT_SUPPORTED MISSING_DEPENDENCY NVRTC_FAILURE NVJITLINK_FAILURE "
              "NVSHMEM_FAILURE");
    return static_cast<std::size_t>(code) < names.size() ? "CUFFT_" + names[code] : "unknown to fftcheck";
}

} // namespace fftcheck
