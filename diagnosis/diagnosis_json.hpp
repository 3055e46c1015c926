#pragma once

#include "diagnosis/identification.hpp"

namespace fftcheck::diagnosis {

/// Returns one JSON object, with no newline after it. Every key is always there; what is absent or infinite is null.
std::string diagnosisToJson(const Diagnosis& diagnosis, double limit);
/// It has the same keys as a diagnosis, and `transforms` besides.
std::string identificationToJson(const Identification& identification);

} // namespace fftcheck::diagnosis
