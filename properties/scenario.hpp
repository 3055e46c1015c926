#pragma once

#include "properties/property.hpp"
#include "properties/trial.hpp"
#include "reference/signals.hpp"
#include "reference/transform.hpp"

namespace fftcheck {

/// Plays a sequence of calls that the backend exports under `name`, on the trial's case.
inline void playScenario(Trial& trial, const std::string& name) {
    Scenarios* scenarios = trial.backend.scenarios();
    if (scenarios == nullptr || !scenarios->play(name, trial.subject, trial.result)) {
        throw NotChecked(Status::unsupported, fmt::format("the backend has no scenario '{}'", name));
    }
}

/// However the library took the scenario, the next plan must work.
inline void playScenarioThenTransform(Trial& trial, const std::string& name) {
    playScenario(trial, name);
    Case next = trial.subject;
    if (!lawsApplyTo(next)) { // a scenario's size may be one whose reference takes minutes
        next = {next.kind, next.precision, {1024}};
    }
    const Array input = makeInput(next);
    trial.expectWithin(deviationOf(trial.runOnce(next, input), referenceTransform(next, input), gainOf(next)),
                       trial.limitOf(next), "the next plan");
}

} // namespace fftcheck
