#pragma once

#include "diagnosis/diagnose.hpp"

namespace fftcheck::diagnosis {

/// Returns one JSON object, with no newline after it. Every key is always there; what is absent or infinite is null.
std::string diagnosisToJson(const Diagnosis& diagnosis, double limit);

} // namespace fftcheck::diagnosis
