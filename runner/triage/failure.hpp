#pragma once

#include "core/results/result.hpp"

namespace fftcheck::runner {

/// A failure is the symptom that makes a result fail, and the fixture that it is a regression of.
using Failure = std::optional<std::pair<Symptom, std::string>>;

inline Failure failureOf(const Result& result) {
    return isFailure(result.status) ? Failure({result.findings.front().symptom, result.fixture}) : std::nullopt;
}

inline bool isHang(const Failure& failure) { return failure && failure->first == Symptom::timeout; }

/// Tries at a hang can have a short timeout, since they run one at a time on an idle machine.
constexpr double secondsToSeeAHang = 5;

} // namespace fftcheck::runner
