#pragma once

#include "diagnosis/evidence.hpp"

namespace fftcheck::diagnosis {

/// How one mistake shows in the data.
struct Signature {
    const char* id;
    MaybeMatch (*test)(const Evidence&);
    const char* fix;
};

/// In the order in which causes are preferred for this case.
std::vector<Signature> signaturesFor(const Case& c);

// execution_mistakes.cpp
MaybeMatch notExecuted(const Evidence& e);
MaybeMatch overflowed(const Evidence& e);
// order_mistakes.cpp
MaybeMatch wrongDirection(const Evidence& e);
MaybeMatch shifted(const Evidence& e);
MaybeMatch swappedDimensions(const Evidence& e);
// pitch_mistakes.cpp
MaybeMatch pitchIgnored(const Evidence& e);
MaybeMatch unpaddedInPlace(const Evidence& e);
// precision_mistakes.cpp
MaybeMatch precisionMismatch(const Evidence& e);
// spectrum_mistakes.cpp
MaybeMatch halfSpectrumMisread(const Evidence& e);
MaybeMatch ccsPacked(const Evidence& e);
MaybeMatch oddLengthLost(const Evidence& e);
MaybeMatch nonHermitianInput(const Evidence& e);
// stride_mistakes.cpp
MaybeMatch stridesIgnored(const Evidence& e);
// value_mistakes.cpp
MaybeMatch scaled(const Evidence& e);
MaybeMatch imaginaryDropped(const Evidence& e);

} // namespace fftcheck::diagnosis
