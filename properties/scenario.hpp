#pragma once

#include "properties/trial.hpp"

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
    trial.expectRight(trial.runOnce(trial.subject, trial.input()));
}

} // namespace fftcheck
