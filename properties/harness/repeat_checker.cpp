#include "properties/harness/repeat_checker.hpp"

#include "core/case/case_text.hpp"

#include <utility>

namespace fftcheck::properties {

void RepeatChecker::checkExecution(GuardedPlan& guarded, std::size_t copy, const std::string& where) {
    const Index earlier = _executionsOfPlans[copy]++;
    const PlanAndSide key{copy, earlier % 2};
    const Array output = std::exchange(_nextIsOnBareThread, false)
                             ? runOnBareThread(guarded, key.second)
                             : guarded.run(_outputs.input(key.second), _context.result);
    const std::uint64_t digest = output.digest();
    const std::string when =
        fmt::format("{}{}, execution {}", where, copy > 0 ? fmt::format(", copy {}", copy) : "", earlier + 1);
    ++_executions;
    if (_outputs.verify(key.second, digest, output, when) && hasUsualBits(key, digest, when)) {
        _recovered = _recovered || _wrongInStep.count(key) > 0;
    } else {
        ++_wrong;
        _wrongInStep.insert(key);
    }
    if (guarded.inputChanged() && !_context.backend.contract(_subject).mayDestroyInput) {
        _context.result.add({Symptom::inputModified, "the input was overwritten", caseText(_subject)});
    }
}

/// An error or a wrong output is put down to the missing context only if it repeats on a second bare thread, and not on
/// this one.
Array RepeatChecker::runOnBareThread(GuardedPlan& guarded, Index side) {
    const Array& input = _outputs.input(side);
    Result& result = _context.result;
    GuardedPlan::Attempt first = guarded.tryOnBareThread(input, result);
    const auto failsLikeFirst = [&](const GuardedPlan::Attempt& attempt) {
        return first.error ? attempt.error.has_value() : !attempt.error && !_outputs.isRight(side, attempt.output);
    };
    if (!failsLikeFirst(first) || _context.backend.stickyError() ||
        !failsLikeFirst(guarded.tryOnBareThread(input, result))) {
        return guarded.outputOf(std::move(first));
    }
    Array withContext = guarded.run(input, result);
    if (first.error) {
        result.add({Symptom::noContext,
                    fmt::format("{} on a thread that had made no CUDA call, and succeeded on one that had",
                                first.error->what()),
                    caseText(_subject), first.error->code});
    } else if (_outputs.isRight(side, withContext)) {
        result.add({Symptom::noContext,
                    "an execution returned success with a wrong output on a thread that had made no CUDA call, and was "
                    "right on one that had",
                    caseText(_subject)});
    } else {
        return std::move(first.output);
    }
    return withContext;
}

bool RepeatChecker::hasUsualBits(PlanAndSide key, std::uint64_t digest, const std::string& where) {
    const auto [usual, isFirst] = _bitsOfPlans.try_emplace(key, digest);
    if (usual->second != digest) {
        _context.result.add({Symptom::secondExecution,
                             where + ": the plan gave other bits than before for the same input", caseText(_subject)});
        return false;
    }
    std::optional<std::uint64_t>& firstRight = _firstRight.at(key.second);
    firstRight = firstRight.value_or(digest);
    if (isFirst && digest != *firstRight) {
        _context.result.add({Symptom::otherBits,
                             where + ": the values are right, but an equal plan or other buffers gave other bits",
                             caseText(_subject)});
    }
    return true;
}

void RepeatChecker::endStep() {
    if (_recovered) {
        _context.result.rate = static_cast<double>(_wrong) / static_cast<double>(_executions);
    }
    _recovered = false;
    _wrongInStep.clear();
}

} // namespace fftcheck::properties
