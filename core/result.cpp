#include "core/result.hpp"

#include "core/bytes.hpp"

namespace fftcheck {

Status statusOf(Symptom symptom) {
    if (symptom <= Symptom::gpuFault) {
        return Status::crash;
    }
    if (symptom == Symptom::timeout) {
        return Status::timeout;
    }
    return symptom < Symptom::lowEstimate ? Status::fail : Status::warn;
}

void Result::add(Symptom symptom, std::string text) {
    if (has(symptom)) {
        return;
    }
    const auto milder = std::find_if(findings.begin(), findings.end(), [&](auto& f) { return f.symptom > symptom; });
    findings.insert(milder, {symptom, std::move(text)});
    status = statusOf(findings.front().symptom);
}

void Result::notChecked(Status reason, std::string why) {
    // What was seen before the check broke off is still real.
    status = isFailure(status) ? status : reason;
    note = std::move(why);
}

bool Result::has(Symptom symptom) const {
    return std::any_of(findings.begin(), findings.end(), [&](const Finding& f) { return f.symptom == symptom; });
}

std::string Result::message() const {
    Strings parts;
    for (const Finding& finding : findings) {
        parts.push_back(finding.message);
    }
    if (!note.empty()) {
        parts.push_back(note);
    }
    return join(parts, "; ");
}

std::uint64_t keyOf(const Result& result) {
    return digestOf(join({result.backend, result.caseText, result.property, result.exampleOf}, "\n"));
}

} // namespace fftcheck
