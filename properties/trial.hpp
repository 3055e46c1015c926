#pragma once

#include "properties/harness.hpp"

#include <mutex>

namespace fftcheck {

/// One case on one backend. Its properties share the plan, the input and the reference, each made on first use.
class Trial {
public:
    Trial(Backend& backend, Case subject, bool exclusive)
        : backend(backend), subject(std::move(subject)), exclusive(exclusive) {}

    Backend& backend;
    const Case subject;
    /// Nothing else uses the GPU, so its free memory and its clock can be judged.
    const bool exclusive;
    /// How long the backend took to start in this process.
    double startSeconds = 0;
    /// Of the check now running.
    Result result;

    const Array& input();
    /// The reference's answer to input(), before gainOf(subject).
    const Array& expected();
    Harness& harness();
    /// Destroys the shared plan and its buffers.
    void release() { _harness.reset(); }
    /// Makes the input and the reference ahead of need. Another thread may call this, and nothing else.
    void prepare();
    /// Frees everything, since the budget gives this job's memory to the next once its last result is in.
    void finish();

    /// Executes the subject.
    Array run(const Array& values) { return harness().run(values, result); }
    /// Plans a related case, and notes it so that a known defect of that case is recognised.
    Harness harnessFor(const Case& other);
    /// Plans and executes a related case.
    Array runOnce(const Case& other, const Array& values) { return harnessFor(other).run(values, result); }

    double limitOf(const Case& c) const { return errorLimit(backend.errorModel(), c); }
    /// The subject's limit on other input than its own.
    double limitOn(Input other) const;
    /// Records the error, and adds `symptom` if it is beyond `limit`. `what` names the comparison.
    bool expectWithin(const Deviation& deviation, double limit, const std::string& what,
                      Symptom symptom = Symptom::wrongValues);
    /// Holds an output of the subject to the reference, and diagnoses it if it is wrong.
    bool expectRight(const Array& output, Symptom symptom = Symptom::wrongValues);

private:
    std::mutex _inputMutex;
    std::recursive_mutex _expectedMutex;
    bool _finished = false;
    std::optional<Array> _input;
    std::optional<Array> _expected;
    std::optional<Harness> _harness;
};

} // namespace fftcheck
