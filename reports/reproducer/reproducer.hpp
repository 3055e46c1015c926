#pragma once

#include "core/case/case.hpp"

namespace fftcheck::reports {

/// One source file that needs only the library under test, checks itself, and exits non-zero on the defect.
struct Reproducer {
    /// ".cu" or ".cpp"
    std::string extension;
    std::string source;
};

/// Why there can be none for this case and backend; empty when there can.
std::string whyNoReproducer(const Case& c, const std::string& backend);
/// With `crossTalk`, it also puts NaN in one member of the batch.
Reproducer makeReproducer(const Case& c, const std::string& backend, bool crossTalk);

} // namespace fftcheck::reports
