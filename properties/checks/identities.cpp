// Identities of the DFT, such as linearity and Parseval's theorem, which need no reference transform.

#include "properties/checks/checks.hpp"
#include "properties/harness/test_context.hpp"
#include "reference/index_ops.hpp"
#include "reference/signals.hpp"

#include <set>

namespace fftcheck::properties {
namespace {

/// An identity needs no reference, and makes at most three executions.
Check identity(std::string name, std::string statement, void (*run)(TestContext&)) {
    Check property(std::move(name), std::move(statement), run);
    property.appliesTo = identitiesApplyTo;
    property.memory.keptExecutions = 3;
    return property;
}

void checkImpulse(TestContext& context) {
    const Case& c = context.subject;
    const Shape position = reference::pickPosition(c, 1);
    const Layout in = inputLayout(c);
    const Layout out = outputLayout(c);
    const long double height = reference::amplitudeOf(c);
    const auto impulse = [&](Element element) {
        const Array first = Array::generate(element, c.elements(), [&](Index i) { return Value(i % c.points() == 0); });
        return reference::rotated(first, c.shape, position);
    };
    const auto ramp = [&](const Layout& side, Element element, int sign) {
        const reference::PhaseRamp phase(c.shape, side.dims, position, sign);
        return Array::generate(element, side.count(), [&](Index i) { return height * phase(i); });
    };

    if (c.kind == Kind::c2r) {
        // A half spectrum cannot hold one impulse, so the identity runs backwards. Rounding the ramp adds one unit
        // roundoff.
        Array spectrum = ramp(in, in.element, -1);
        reference::makeHermitian(spectrum, c.shape);
        const double tolerance = context.toleranceOf({context.subjectOn(Input::tone), ChainStep::rounding()});
        context.expectPass(context.compare(context.run(spectrum), impulse(out.element), tolerance,
                                           height * c.points() * scaleFactorOf(c)),
                           "a phase ramp against its impulse");
        return;
    }
    const Array unit = impulse(in.element);
    const Array x = Array::generate(in.element, unit.size(), [&](Index i) { return height * unit[i]; });
    const double tolerance = context.toleranceOf({context.subjectOn(Input::impulse)});
    context.expectPass(context.compare(context.run(x), ramp(out, out.element.wider(), c.inverse ? +1 : -1), tolerance,
                                       scaleFactorOf(c)),
                       "an impulse against its phase ramp");
}

Array mixed(const Array& x, const Array& y, Element element) {
    return Array::generate(element, x.size(), [&](Index i) { return 0.625L * x[i] - 0.375L * y[i]; });
}

void checkLinearity(TestContext& context) {
    const Array x = reference::makeNoise(context.subject, 1);
    const Array y = reference::makeNoise(context.subject, 2);

    const Array ofMix = context.run(mixed(x, y, x.element()));
    const Array ofX = context.run(x);
    const Array ofY = context.run(y);

    const Case noise = context.subjectOn(Input::noise);
    BatchTolerance tolerance = context.forEachMember(noise, context.toleranceOf({noise, noise, noise}));
    // The errors of T(x) and T(y) remain where their mix cancels.
    const Index size = ofX.size() / noise.batch;
    for (Index member = 0; member < noise.batch; ++member) {
        const auto rms = [&](const Array& values) {
            return errorStatsOf(values, values, 1, {member * size, size, 1}).rms();
        };
        tolerance.leastRms.push_back(std::max(rms(ofX), rms(ofY)) / 2);
    }
    context.expectPass(compareBatch(ofMix, mixed(ofX, ofY, ofX.element().wider()), tolerance),
                       "T(ax + by) against aT(x) + bT(y)");
}

void checkShift(TestContext& context) {
    const Case& c = context.subject;
    const Shape by = reference::pickPosition(c, 2);
    const auto modulated = [&](const Array& values, Element element) {
        const reference::PhaseRamp phase(c.shape, c.kind == Kind::c2c ? c.shape : halfSpectrumShape(c.shape), by,
                                         c.inverse ? +1 : -1);
        return Array::generate(element, values.size(), [&](Index i) { return values[i] * phase(i); });
    };
    const Array x = reference::makeNoise(c, 3);
    const Array y = context.run(x);
    const Case noise = context.subjectOn(Input::noise);

    if (c.kind == Kind::c2r) {
        Array spectrum = modulated(x, x.element());
        reference::makeHermitian(spectrum, c.shape);
        context.expectPass(context.compare(context.run(spectrum), reference::rotated(y, c.shape, by),
                                           context.toleranceOf({noise, noise, ChainStep::rounding()})),
                           "a modulated input against the rotated output");
    } else {
        context.expectPass(context.compare(context.run(reference::rotated(x, c.shape, by)),
                                           modulated(y, y.element().wider()), context.toleranceOf({noise, noise})),
                           "a rotated input against the modulated output");
    }
}

/// Pairwise summation keeps the sum's own error far below the tolerance.
long double energyOf(const Array& values, Index first, Index count) {
    return count == 1 ? std::norm(values[first])
                      : energyOf(values, first, count / 2) + energyOf(values, first + count / 2, count - count / 2);
}

void checkParseval(TestContext& context) {
    const Case& c = context.subject;
    const auto normsOfMembers = [&](const Array& values, bool half) {
        const Array whole = half ? reference::fullSpectrum(values, c.shape) : values.copy();
        return Array::generate({Precision::extended, false}, c.batch, [&](Index member) {
            return Value(std::sqrt(energyOf(whole, member * c.points(), c.points())));
        });
    };
    const Array x = reference::makeNoise(c, 4);
    const Array y = context.run(x);
    const long double factor = std::sqrt(static_cast<long double>(c.points())) * scaleFactorOf(c);
    context.expectPass(context.compare(normsOfMembers(y, c.kind == Kind::r2c), normsOfMembers(x, c.kind == Kind::c2r),
                                       context.toleranceOf({context.subjectOn(Input::noise)}), factor),
                       "the output's norm against sqrt(N) times the input's");
}

void checkHermitian(TestContext& context) {
    const Case& c = context.subject;
    const Array x = reference::makeNoise(c, 5);
    const Case noise = context.subjectOn(Input::noise);
    const double tolerance = context.toleranceOf({noise, noise});

    if (c.kind == Kind::c2r) {
        const Array reversed = reference::mirrored(context.run(x), c.shape);
        context.expectPass(context.compare(context.run(reference::conjugated(x)), reversed, tolerance),
                           "the conjugate spectrum against the reversed signal");
        return;
    }
    const Array y = context.run(Array::generate(x.element(), x.size(), [&](Index i) { return Value(x[i].real()); }));
    const Array whole = c.kind == Kind::r2c ? reference::fullSpectrum(y, c.shape) : y.copy();
    context.expectPass(context.compare(whole, reference::conjugated(reference::mirrored(whole, c.shape)), tolerance),
                       "X[k] against conj X[-k]");
}

void checkConvolutionTheorem(TestContext& context) {
    const Case& subject = context.subject;
    // The subject is one leg, and a plain transform the other, so that only its own options are tested.
    const Case other = reversedCase(plainCase(subject));
    const bool subjectFirst = subject.kind != Kind::c2r;
    GuardedPlan otherLeg = context.guardedPlanFor(other);
    GuardedPlan& forward = subjectFirst ? context.guardedPlan() : otherLeg;
    GuardedPlan& backward = subjectFirst ? otherLeg : context.guardedPlan();
    const Case& first = subjectFirst ? subject : other;

    // Two taps make the direct sum cheap, and unequal ones keep every bin of their spectrum away from zero.
    const Shape delay = reference::pickPosition(subject, 3);
    const auto filtered = [&](const Array& signal, Element element) {
        const Array delayed = reference::rotated(signal, subject.shape, delay);
        return Array::generate(element, signal.size(), [&](Index i) { return 0.75L * signal[i] - 0.25L * delayed[i]; });
    };
    const Array x = reference::makeNoise(first, 6);
    const Array impulses =
        Array::generate(x.element(), x.size(), [&](Index i) { return Value(i % subject.points() == 0); });

    const Array ofSignal = context.run(forward, x);
    const Array ofFilter = context.run(forward, filtered(impulses, x.element()));
    Array spectrum =
        Array::generate(ofSignal.element(), ofSignal.size(), [&](Index i) { return ofSignal[i] * ofFilter[i]; });
    if (subject.isRealTransform()) {
        reference::makeHermitian(spectrum, subject.shape);
    }
    const Array convolved = context.run(backward, spectrum);

    const long double factor = subject.points() * scaleFactorOf(subject) * scaleFactorOf(first);
    const Case noise = context.subjectOn(Input::noise);
    BatchTolerance tolerance = context.forEachMember(
        subject, context.toleranceOf({noise, noise, context.subjectOn(Input::impulse), ChainStep::rounding()}));
    // In f16, a member of one or two points may by chance be so small that the product is rounded to a subnormal.
    tolerance.underflowRms = underflowRmsOf(subject.precision, 1, factor);
    context.expectPass(compareBatch(convolved, filtered(x, x.element().wider()), tolerance, factor),
                       "the product of spectra against the direct circular convolution");
}

void checkBatchIndependence(TestContext& context) {
    const Case& c = context.subject;
    const Array x = reference::makeNoise(c, 7);
    const Index inSize = x.size() / c.batch;
    const auto nan = std::numeric_limits<long double>::quiet_NaN();
    const Index nanMember = static_cast<Index>(scramble(c.data.seed + c.points()) % c.batch);
    const Array withNan = Array::generate(x.element(), x.size(),
                                          [&](Index i) { return i / inSize == nanMember ? Value(nan, nan) : x[i]; });

    const auto changedMembers = [&] {
        const Array clean = context.run(x);
        const Array y = context.run(withNan);
        const Index outSize = clean.size() / c.batch;
        std::set<Index> changed;
        for (Index member = 0; member < c.batch; ++member) {
            if (member != nanMember &&
                !y.slice(member * outSize, outSize).sameBits(clean.slice(member * outSize, outSize))) {
                changed.insert(member);
            }
        }
        return changed;
    };
    // A change is put down to the NaN only if it repeats, since a bit may also flip in one execution.
    const std::set<Index> first = changedMembers();
    const std::set<Index> second = first.empty() ? first : changedMembers();
    for (const Index member : first) {
        if (second.count(member) > 0) {
            context.result.add(Symptom::crossTalk, fmt::format("NaN in batch member {} changed the output of member {}",
                                                               nanMember, member));
        }
    }
    // As in `accuracy`, other bits are a finding of their own only if the values are right.
    if (first != second && context.expectMatchesReference(context.run(context.input()))) {
        context.result.add(Symptom::secondExecution, "the plan gave other bits than before for the same input");
    }
}

} // namespace

bool identitiesApplyTo(const Case& c) {
    // Overlapping inputs cannot be chosen freely.
    return c.isTransform() && c.hasRightAnswer() && !c.hasExtremeValues() &&
           c.elements() <= mostElementsForIdentities && !inputLayout(c).overlaps();
}

Check impulse() { return identity("impulse", "an impulse and its phase ramp are a transform pair", checkImpulse); }

Check linearity() { return identity("linearity", "T(ax + by) = aT(x) + bT(y)", checkLinearity); }

Check shift() { return identity("shift", "rotating a signal turns the phases of its spectrum", checkShift); }

Check parseval() { return identity("parseval", "the output has N times the input's energy", checkParseval); }

Check hermitian() { return identity("hermitian", "a real signal's spectrum has X[-k] = conj X[k]", checkHermitian); }

Check convolutionTheorem() {
    return identity("convolution-theorem", "a product of spectra is a circular convolution", checkConvolutionTheorem);
}

Check batchIndependence() {
    Check property("batch-independence", "members of a batch do not affect each other, even when one holds NaN",
                   checkBatchIndependence);
    property.appliesTo = [](const Case& c) { return identitiesApplyTo(c) && c.batch > 1; };
    property.reproduction = Reproduction::crossTalk;
    return property;
}

} // namespace fftcheck::properties
