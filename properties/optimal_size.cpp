#include "properties/property.hpp"
#include "properties/scenario.hpp"
#include "properties/trial.hpp"

namespace fftcheck {
namespace {

void check(Trial& trial) { playScenario(trial, "optimal-size"); }

} // namespace

Property optimalSize() {
    return {"optimal-size",
            "getOptimalDFTSize(n) is the least 2^a * 3^b * 5^c from n up",
            check,
            [](const Case& c) { return c.isTransform(); },
            "opencv opencv-cpu",
            {0, 0, false},
            false};
}

} // namespace fftcheck
