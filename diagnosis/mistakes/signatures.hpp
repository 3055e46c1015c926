#pragma once

#include "diagnosis/evidence.hpp"

namespace fftcheck::diagnosis {

/// A signature says how one mistake shows in the data.
struct Signature {
    const char* id;
    MaybeMatch (*test)(const Evidence&);
    const char* fix;
};

/// Returns the signatures, in the order in which causes are preferred for this case.
std::vector<Signature> signaturesFor(const Case& c);

// These are defined in execution.cpp.
MaybeMatch notExecuted(const Evidence& e);
MaybeMatch inputNotFinite(const Evidence& e);
MaybeMatch overflowed(const Evidence& e);
// These are defined in order.cpp.
MaybeMatch wrongDirection(const Evidence& e);
MaybeMatch shifted(const Evidence& e);
MaybeMatch swappedDimensions(const Evidence& e);
// These are defined in pitch.cpp.
MaybeMatch pitchIgnored(const Evidence& e);
MaybeMatch unpaddedInPlace(const Evidence& e);
// These are defined in precision.cpp.
MaybeMatch precisionMismatch(const Evidence& e);
MaybeMatch scaledInNarrowerPrecision(const Evidence& e);
// These are defined in spectrum.cpp.
MaybeMatch halfSpectrumMisread(const Evidence& e);
MaybeMatch ccsPacked(const Evidence& e);
MaybeMatch oddLengthLost(const Evidence& e);
MaybeMatch nonHermitianInput(const Evidence& e);
// This is defined in strides.cpp.
MaybeMatch stridesIgnored(const Evidence& e);
// These are defined in values.cpp.
MaybeMatch normalisedAsNumPy(const Evidence& e);
MaybeMatch scaled(const Evidence& e);
MaybeMatch imaginaryDropped(const Evidence& e);

} // namespace fftcheck::diagnosis
