#pragma once

#include "core/case/case.hpp"
#include "core/numerics/array.hpp"

namespace fftcheck::diagnosis {

/// Whether an output is right, and if not, why.
struct Diagnosis {
    bool correct = false;
    /// Relative L2 error; empty when the data do not even have the case's size.
    std::optional<double> error;
    /// The id of the mistake that explains the data to rounding error; empty when none does.
    std::string cause;
    /// Ids of other mistakes that explain it equally well.
    Strings otherCauses;
    /// What the mistake did to this data, or else the error's shape: which bins, rows or members, and how large.
    std::string explanation;
    /// Empty without a cause.
    std::string fix;
};

/// Judges what a transform read and wrote. Each array is packed, or is the whole buffer in the case's layout, or
/// has another size that a mistake would give it. `limit` is the relative L2 error that counts as rounding.
/// Throws BadInput, with the expected and actual sizes, where an array cannot belong to the case.
Diagnosis diagnose(const Case& c, const Array& input, const Array& output, double limit);
/// For arrays known to be packed. The buffer of an interleaved batch has the packed size, and `diagnose` tries it as
/// the buffer first.
Diagnosis diagnosePacked(const Case& c, const Array& input, const Array& output, double limit);

} // namespace fftcheck::diagnosis
