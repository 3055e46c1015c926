#pragma once

#include "properties/harness/trial.hpp"
#include "properties/laws/law.hpp"
#include "reference/signals.hpp"
#include "reference/transform.hpp"

namespace fftcheck::properties {

inline void playScenario(Trial& trial, backends::Scenario scenario) {
    const backends::Meter* meter = trial.backend.meter();
    if (backends::needsGpusOwnMemory(scenario) && meter != nullptr && meter->integrated()) {
        throw NotChecked(Status::unsupported, backends::notOnIntegratedGpu);
    }
    backends::Scenarios* scenarios = trial.backend.scenarios();
    if (scenarios == nullptr || !scenarios->play(scenario, trial.subject, trial.result)) {
        throw NotChecked(Status::unsupported, fmt::format("the backend has no scenario '{}'", nameOf(scenario)));
    }
}

/// However the library took the scenario, the next plan must work.
inline void playScenarioThenTransform(Trial& trial, backends::Scenario scenario) {
    playScenario(trial, scenario);
    Case next = trial.subject;
    if (!lawsApplyTo(next)) { // A scenario's size may be one whose reference takes minutes.
        next = {next.kind, next.precision, {1024}};
    }
    const Array input = reference::makeInput(next);
    trial.expectWithin(deviationOf(trial.runOnce(next, input), reference::rightTransform(next, input), gainOf(next)),
                       trial.limitOf(next), "the next plan");
}

} // namespace fftcheck::properties
