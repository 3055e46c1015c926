#pragma once

#include "core/case/case.hpp"
#include "core/numerics/array.hpp"

namespace fftcheck::diagnosis {

/// A diagnosis says whether an output is right, and if not, why.
struct Diagnosis {
    bool correct = false;
    /// The error is the relative L2 error. It is empty if the data do not even have the case's size.
    std::optional<double> error;
    /// The cause is the id of the mistake that explains the data to rounding error. It is empty if none does.
    std::string cause;
    /// These are the ids of other mistakes that explain the data equally well.
    Strings otherCauses;
    /// The explanation says what the mistake did to the data. Without a cause it gives the error's shape: which bins,
    /// rows or members are wrong, and by how much.
    std::string explanation;
    /// The fix is empty if there is no cause.
    std::string fix;
};

/// The explanation of a right output starts with this.
constexpr std::string_view rightToRounding = "The output is right to rounding error.";

/// Judges what a transform read and wrote. Each array is packed, or is the whole buffer in the case's layout, or has
/// another size that a mistake would give it. `limit` is the relative L2 error that counts as rounding, and the arrays'
/// `uncertainty` adds to it. It throws BadInput, with the expected and actual sizes, where an array cannot belong to
/// the case.
Diagnosis diagnose(const Case& c, const Array& input, const Array& output, double limit, double uncertainty = 0);
/// Judges arrays that are known to be packed. The buffer of an interleaved batch has the packed size, and `diagnose`
/// would try such an array as the buffer first.
Diagnosis diagnosePacked(const Case& c, const Array& input, const Array& output, double limit, double uncertainty = 0);

} // namespace fftcheck::diagnosis
