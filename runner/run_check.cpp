#include "runner/run_check.hpp"

#include "core/case_text.hpp"
#include "fixtures/checks.hpp"

namespace fftcheck {
namespace {

void runAndCatch(Trial& trial, const std::string& name) {
    Result& result = trial.result;
    try {
        if (const auto why = trial.backend.contract(trial.subject).inexpressible; !why.empty()) {
            throw NotChecked(Status::unsupported, why);
        }
        findCheck(name)(trial);
    } catch (const NotChecked& reason) {
        result.notChecked(reason.status, reason.what());
        result.refused = reason.refused;
    } catch (const LibraryError& error) {
        if (const auto sticky = trial.backend.stickyError(); !sticky.empty()) {
            result.add(Symptom::gpuFault, fmt::format("the GPU faulted with {}: {}", sticky, error.what()));
        } else if (error.outOfMemory) {
            result.notChecked(Status::skipped, fmt::format("{}: {}", outOfMemoryNote, error.what()));
        } else {
            result.add(Symptom::libraryError, error.what());
        }
    } catch (const std::bad_alloc&) {
        result.notChecked(Status::skipped, fmt::format("{} on the host", outOfMemoryNote));
    } catch (const std::exception& error) {
        result.add(Symptom::libraryError, fmt::format("unexpected exception: {}", error.what()));
    }
}

} // namespace

Result runCheck(Trial& trial, const std::string& name) {
    trial.result = {};
    trial.result.property = name;
    trial.result.caseText = caseText(trial.subject);
    runAndCatch(trial, name);
    return trial.result;
}

} // namespace fftcheck
