#include "properties/harness/memory_use.hpp"

namespace fftcheck::properties {

backends::Meter& measurePlan(backends::Backend& backend, const Case& c, std::map<std::string, double>& figures) {
    backends::Meter* meter = backend.meter();
    if (meter == nullptr) {
        throw NotChecked(Status::unsupported, "the backend cannot measure its memory");
    }
    Case ownArea = c;
    ownArea.cufft.work = WorkArea::library;
    // The first plan of a size also loads kernels, which stay.
    planIfOffered(backend, ownArea);

    const Index before = meter->used();
    const auto plan = planIfOffered(backend, ownArea);
    figures["drop"] = static_cast<double>(meter->used() - before);
    if (const auto estimates = meter->estimate(c)) {
        figures["planned"] = static_cast<double>(plan->workSize());
        figures["get_size"] = static_cast<double>(estimates->refined);
        if (estimates->rough) {
            figures["estimate"] = static_cast<double>(*estimates->rough);
        }
    }
    return *meter;
}

} // namespace fftcheck::properties
