#pragma once

#include "properties/harness/guarded_buffer.hpp"

namespace fftcheck::properties {

/// The check cannot be made, through no fault of the library.
struct NotChecked : std::runtime_error {
    NotChecked(Status status, const std::string& why, bool refused = false)
        : std::runtime_error(why), status(status), refused(refused) {}
    Status status;
    /// The library was asked, and returned an error as its documentation allows.
    bool refused;
};

/// Plans the case. It throws NotChecked if the contract rules the case out, or if the library refuses it as the
/// contract allows.
std::unique_ptr<backends::Plan> planIfOffered(backends::Backend& backend, const Case& c);

/// Returns whether the error is caused by a lack of memory, in a call about the case `c`.
bool isOutOfMemory(backends::Backend& backend, const backends::LibraryError& error, const Case& c);

/// One plan and its guarded buffers. The output is poisoned before each execution, and the guards and gaps are checked
/// after it.
class GuardedPlan {
public:
    GuardedPlan(backends::Backend& backend, const Case& c);

    /// Takes and returns packed values, and adds stray writes to `result`.
    Array run(const Array& input, Result& result);
    /// An execution's output, or else the library's error.
    struct Attempt {
        Array output;
        std::optional<backends::LibraryError> error;
    };
    /// Executes on a thread that does nothing else, and so has no CUDA context. The copies before and after stay on the
    /// caller's thread, since any of them would give it one.
    Attempt tryOnBareThread(const Array& input, Result& result);
    /// Returns the output, or throws what `run` would have.
    Array outputOf(Attempt attempt);
    void load(const Array& input);
    void execute() { execute(operands()); }
    void execute(const backends::Operands& on);
    /// Executes as Plan::start does.
    void start(const backends::Operands& on);
    Array collect(const Array& input, Result& result);

    const Case& subject() const { return _case; }
    /// Returns whether the last run changed an input.
    bool inputChanged() const { return _inputChanged; }
    backends::Plan& plan() { return *_plan; }
    backends::Operands operands();
    GuardedBuffer& inputBuffer() { return _in; }
    GuardedBuffer& outputBuffer() { return _out ? *_out : _in; }

    /// Swaps the plan with another of the same case.
    void exchangePlan(std::unique_ptr<backends::Plan>& other);
    // What these two allocate is never at the address of what it replaces.
    void moveToOtherBuffers();
    void attachNewWorkArea();

private:
    void executeNeighbour();
    void report(Symptom symptom, const std::string& message, Result& result) const;
    void inspectInput(GuardedBuffer& buffer, const Layout& layout, const Array& values, Result& result);

    backends::Backend& _backend;
    Case _case;
    backends::Contract _contract;
    std::unique_ptr<backends::Plan> _plan;
    Layout _inLayout;
    Layout _outLayout;
    std::optional<Layout> _operandLayout;
    Array _operand;
    GuardedBuffer _in;
    std::optional<GuardedBuffer> _out;
    std::optional<GuardedBuffer> _second;
    std::optional<GuardedBuffer> _work;
    /// With work=shared, this other plan takes its turn in the same area before each execution.
    std::unique_ptr<backends::Plan> _neighbour;
    std::unique_ptr<backends::Buffer> _neighbourData;
    bool _inputChanged = false;
};

} // namespace fftcheck::properties
