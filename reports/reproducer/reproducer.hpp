#pragma once

#include "core/case/case.hpp"

namespace fftcheck::reports {

/// A reproducer is one source file that needs only the library under test, checks itself, and exits with a non-zero
/// status on the defect.
struct Reproducer {
    /// The extension is ".cu" or ".cpp".
    std::string extension;
    std::string source;
};

/// Says why there can be no reproducer for this case and backend. The text is empty if there can be one.
std::string whyNoReproducer(const Case& c, const std::string& backend);
/// Makes the case's reproducer. With `crossTalk`, the program also puts NaN in one member of the batch.
Reproducer makeReproducer(const Case& c, const std::string& backend, bool crossTalk);

} // namespace fftcheck::reports
