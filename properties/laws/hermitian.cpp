#include "properties/harness/trial.hpp"
#include "properties/laws/law.hpp"
#include "reference/signals.hpp"
#include "reference/symmetry.hpp"

namespace fftcheck::properties {
namespace {

void checkHermitian(Trial& trial) {
    const Case& c = trial.subject;
    const Array x = reference::makeNoise(c, 5);
    const double limit = 2 * trial.limitOn(Input::noise);

    if (c.kind == Kind::c2r) {
        const Array reversed = reference::mirrored(trial.run(x), c.shape);
        trial.expectWithin(deviationOf(trial.run(reference::conjugated(x)), reversed), limit,
                           "the conjugate spectrum against the reversed signal");
        return;
    }
    const Array y = trial.run(Array::generate(x.element(), x.size(), [&](Index i) { return Value(x[i].real()); }));
    const Array whole = c.kind == Kind::r2c ? reference::fullSpectrum(y, c.shape) : y.copy();
    trial.expectWithin(deviationOf(whole, reference::conjugated(reference::mirrored(whole, c.shape))), limit,
                       "X[k] against conj X[-k]");
}

} // namespace

Check hermitian() { return law("hermitian", "a real signal's spectrum has X[-k] = conj X[k]", checkHermitian); }

} // namespace fftcheck::properties
