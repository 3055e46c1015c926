#pragma once

#include "properties/harness/trial.hpp"

namespace fftcheck::properties {

// Checks whose product is the result's figures, for the commands `memory` and `time`.

/// Plans, and allocates no data, so that it can say "no" for a case that does not fit.
void measureMemory(Trial& trial);
/// Gives no figures for a wrong result.
void measureTime(Trial& trial);

/// Seconds.
struct FirstCall {
    double plan;
    double execution;
};
/// Plans and runs the subject, which must not have run yet, and checks the result.
FirstCall timeFirstCall(Trial& trial);
/// Seconds for each of several executions, after a warm-up.
std::vector<double> timeSteadyCalls(Harness& harness, const Array& input);
double quantile(std::vector<double> values, double fraction);

} // namespace fftcheck::properties
