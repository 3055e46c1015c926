#pragma once

#include "backends/interface/descriptor.hpp"
#include "core/case/sequence.hpp"

namespace fftcheck::reports {

struct ProgramCode {
    std::string declarations;
    /// These stand in `main`, and add to its `faults`.
    std::string statements;
};

/// Returns the code that takes the steps. Each case gets a namespace, with a list of its live plans.
ProgramCode sequenceCode(const Sequence& steps, const backends::BackendDescriptor& backend);

} // namespace fftcheck::reports
