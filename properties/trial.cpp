#include "properties/trial.hpp"

#include "core/case_text.hpp"
#include "diagnosis/diagnose.hpp"
#include "reference/signals.hpp"
#include "reference/transform.hpp"

namespace fftcheck {

const Array& Trial::input() {
    const std::lock_guard lock(_inputMutex);
    if (!_input) {
        _input = makeInput(subject);
    }
    return *_input;
}

const Array& Trial::expected() {
    const std::lock_guard lock(_expectedMutex);
    if (!_expected) {
        _expected = referenceResult(subject, input(), makeOperand(subject));
    }
    return *_expected;
}

void Trial::prepare() {
    const std::lock_guard lock(_expectedMutex);
    try {
        if (!_finished) {
            expected();
        }
    } catch (const std::exception&) {
        return; // the check will meet it again, and report it
    }
}

void Trial::finish() {
    release();
    const std::lock_guard lock(_expectedMutex);
    _finished = true;
    _input.reset();
    _expected.reset();
}

Harness& Trial::harness() {
    if (!_harness) {
        _harness.emplace(backend, subject);
    }
    return *_harness;
}

Harness Trial::harnessFor(const Case& other) {
    auto& involved = result.involved;
    if (const auto text = caseText(other); std::count(involved.begin(), involved.end(), text) == 0) {
        involved.push_back(text);
    }
    return {backend, other};
}

double Trial::limitOn(Input other) const {
    Case c = subject;
    c.input = other;
    return limitOf(c);
}

bool Trial::expectWithin(const Deviation& deviation, double limit, const std::string& what, Symptom symptom) {
    if (!result.error || deviation.relativeL2() / limit > *result.error / *result.limit) {
        result.error = deviation.relativeL2();
        result.limit = limit;
    }
    if (deviation.within(limit)) {
        return true;
    }
    result.add(symptom, fmt::format("{}: {}", what, deviation.describe(limit)));
    return false;
}

bool Trial::expectRight(const Array& output, Symptom symptom) {
    Deviation deviation = deviationOf(output, expected(), gainOf(subject));
    if (subject.kind == Kind::conv) {
        const double taps = static_cast<double>(product(subject.kernel));
        deviation.assumeRmsOfAtLeast(rmsOf(input()) * rmsOf(makeOperand(subject)) * std::sqrt(taps));
    }
    const char* what = symptom == Symptom::secondExecution ? "the second execution" : "against the reference";
    if (expectWithin(deviation, limitOf(subject), what, symptom)) {
        return true;
    }
    if (subject.isTransform()) {
        const Diagnosis diagnosis = diagnosePacked(subject, input(), output, limitOf(subject));
        result.cause = diagnosis.cause;
        result.note = diagnosis.cause.empty() ? diagnosis.explanation
                                              : fmt::format("cause '{}': {} Fix: {}", diagnosis.cause,
                                                            diagnosis.explanation, diagnosis.fix);
    }
    return false;
}

} // namespace fftcheck
