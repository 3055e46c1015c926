#include "properties/harness/guarded_plan.hpp"

#include "core/case/case_text.hpp"
#include "properties/harness/worker_thread.hpp"
#include "reference/signals.hpp"

#include <utility>

namespace fftcheck::properties {
namespace {

template <class Call> auto allowingRefusal(backends::Backend& backend, const Case& c, const Call& call) {
    try {
        return call();
    } catch (backends::LibraryError& error) {
        error.caseText = caseText(c);
        error.outOfMemory = isOutOfMemory(backend, error, c) ? backends::OutOfMemory::yes : backends::OutOfMemory::no;
        const auto allowedBecause = backend.contract(c).mayRefuse;
        if (!allowedBecause || error.outOfMemory == backends::OutOfMemory::yes || backend.stickyError()) {
            throw;
        }
        throw NotChecked(Status::unsupported, fmt::format("{}: {}", *allowedBecause, error.what()), true);
    }
}

} // namespace

bool isOutOfMemory(backends::Backend& backend, const backends::LibraryError& error, const Case& c) {
    return error.outOfMemory == backends::OutOfMemory::yes ||
           (error.outOfMemory == backends::OutOfMemory::ifMemoryIsLow && backend.memoryMayBeShort(c));
}

std::unique_ptr<backends::Plan> planIfOffered(backends::Backend& backend, const Case& c) {
    if (const auto why = backend.contract(c).inexpressible) {
        throw NotChecked(Status::unsupported, *why);
    }
    return allowingRefusal(backend, c, [&] { return backend.plan(c); });
}

GuardedPlan::GuardedPlan(backends::Backend& backend, const Case& c)
    : _backend(backend), _case(c), _contract(backend.contract(c)), _plan(planIfOffered(backend, c)),
      _inLayout(inputLayout(c)), _outLayout(outputLayout(c)), _operandLayout(operandLayout(c)),
      _operand(reference::makeOperand(c)),
      _in(backend, std::max(_inLayout.extentBytes(), c.inplace ? _outLayout.extentBytes() : 0), Poison::input) {
    if (!c.inplace) {
        _out.emplace(backend, _outLayout.extentBytes(), Poison::output);
    }
    if (_operandLayout) {
        _second.emplace(backend, _operandLayout->extentBytes(), Poison::input);
    }
    if (c.cufft.work != WorkArea::library) {
        attachNewWorkArea();
    }
}

void GuardedPlan::attachNewWorkArea() {
    Index bytes = _plan->workSize();
    if (_case.cufft.work == WorkArea::shared) {
        // The neighbour's length is a large prime, since that is sure to use its work area.
        const Case neighbour = parseCase("c2c f32 10007 inplace work=caller");
        _neighbour = planIfOffered(_backend, neighbour);
        _neighbourData = _backend.allocate(inputLayout(neighbour).extentBytes());
        _neighbourData->fill(0, 0xff, inputLayout(neighbour).extentBytes());
        bytes = std::max(bytes, _neighbour->workSize());
    }
    _work = GuardedBuffer(_backend, bytes, Poison::work);
    _plan->setWorkArea(_work->data());
    if (_neighbour) {
        _neighbour->setWorkArea(_work->data());
    }
}

void GuardedPlan::exchangePlan(std::unique_ptr<backends::Plan>& other) {
    _plan.swap(other);
    if (_work) {
        _plan->setWorkArea(_work->data());
    }
}

void GuardedPlan::moveToOtherBuffers() {
    const GuardedBuffer oldInput = std::exchange(_in, {_backend, _in.bytes(), Poison::input});
    if (_out) {
        _out = GuardedBuffer(_backend, _out->bytes(), Poison::output);
    }
}

backends::Operands GuardedPlan::operands() {
    return {_in.data() + _inLayout.offsetBytes(), outputBuffer().data() + _outLayout.offsetBytes(),
            _second ? _second->data() + _operandLayout->offsetBytes() : nullptr};
}

Array GuardedPlan::run(const Array& input, Result& result) {
    load(input);
    execute();
    return collect(input, result);
}

GuardedPlan::Attempt GuardedPlan::tryOnBareThread(const Array& input, Result& result) {
    load(input);
    executeNeighbour();
    try {
        WorkerThread().run([&] { _plan->execute(operands()); });
    } catch (const backends::LibraryError& error) {
        return {{}, error};
    }
    return {collect(input, result)};
}

Array GuardedPlan::outputOf(Attempt attempt) {
    if (attempt.error) {
        allowingRefusal(_backend, _case, [&] { throw backends::LibraryError(*attempt.error); });
    }
    return std::move(attempt.output);
}

void GuardedPlan::load(const Array& input) {
    _in.load(_inLayout, input);
    if (_out) {
        _out->poison();
    }
    if (_second) {
        _second->load(*_operandLayout, _operand);
    }
    if (_work) {
        _work->poisonWithoutHostCopy();
    }
}

void GuardedPlan::executeNeighbour() {
    if (_neighbour) {
        _neighbour->execute({_neighbourData->data(), _neighbourData->data()});
    }
}

void GuardedPlan::execute(const backends::Operands& on) {
    executeNeighbour();
    allowingRefusal(_backend, _case, [&] { _plan->execute(on); });
}

void GuardedPlan::start(const backends::Operands& on) {
    executeNeighbour();
    allowingRefusal(_backend, _case, [&] { _plan->start(on); });
}

void GuardedPlan::report(Symptom symptom, const std::string& message, Result& result) const {
    result.add({symptom, message, caseText(_case)});
}

Array GuardedPlan::collect(const Array& input, Result& result) {
    auto output = _out ? _out->read(_outLayout) : _in.read(_outLayout, &_inLayout);
    if (output.guards) {
        report(
            Symptom::strayWrite,
            fmt::format("wrote outside the output of {} bytes: {}", _outLayout.extentBytes(), output.guards.describe()),
            result);
    }
    if (output.gaps) {
        report(Symptom::gapWrite, "overwrote the gaps of the output: " + output.gaps.describe(), result);
    }
    _inputChanged = false;
    if (_out) {
        inspectInput(_in, _inLayout, input, result);
    }
    if (_second) {
        inspectInput(*_second, *_operandLayout, _operand, result);
    }
    if (const Damage damage = _work ? _work->readGuards() : Damage{}) {
        report(Symptom::strayWrite,
               fmt::format("wrote outside the work area of {} bytes: {}", _plan->workSize(), damage.describe()),
               result);
    }
    if (const auto strayWrite = _plan->strayWrite()) {
        report(Symptom::strayWrite, *strayWrite, result);
    }
    for (Index i = 0; _contract.dividesByPoints && i < output.values.size(); ++i) {
        // A NaN keeps its bits, which tell whether it was ever written.
        if (const Value value = output.values[i]; !std::isnan(value.real())) {
            output.values.set(i, value * static_cast<long double>(_case.points()));
        }
    }
    return std::move(output.values);
}

void GuardedPlan::inspectInput(GuardedBuffer& buffer, const Layout& layout, const Array& values, Result& result) {
    const auto after = buffer.changesSince(layout, values);
    _inputChanged = _inputChanged || after.values;
    if (after.guards) {
        report(Symptom::strayWrite,
               fmt::format("wrote outside the input of {} bytes: {}", layout.extentBytes(), after.guards.describe()),
               result);
    }
    if (after.gaps) {
        report(_contract.mayDestroyInput ? Symptom::inputGapWrite : Symptom::gapWrite,
               "overwrote the gaps of the input: " + after.gaps.describe(), result);
    }
}

} // namespace fftcheck::properties
