#include "properties/property.hpp"
#include "properties/scenario.hpp"
#include "properties/trial.hpp"

namespace fftcheck {
namespace {

void check(Trial& trial) { playScenarioThenTransform(trial, "impossible-plans"); }

} // namespace

Property refusal() {
    return {"refusal", "an illegal plan, or one too large for the GPU, gives an error code, and the next plan works",
            check, [](const Case& c) { return lawsApplyTo(c) && !is16Bit(c.precision); }, "cufft"};
}

} // namespace fftcheck
