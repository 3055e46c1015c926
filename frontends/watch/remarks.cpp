#include "frontends/watch/remarks.hpp"

namespace fftcheck::watch {

const std::vector<RemarkWording>& remarkWordings() {
    static const std::vector<RemarkWording> wordings{
        {Remark::inputNotFinite, "the input was not finite", "input-not-finite", "The input holds NaN or infinity.",
         "One such value spoils a whole transform, so look at what made the input, and for memory that was never set."},
        {Remark::notHermitian, "the input was not Hermitian", "not-hermitian",
         "The input of a C2R transform is not Hermitian, so cuFFT's result is undefined.",
         "Where the last index is 0 or n/2, make X[k] the conjugate of X[-k]. In one dimension, those two bins are "
         "real."},
        {Remark::bufferTooSmall, "a buffer was too small", "buffer-too-small", "A buffer is too small.",
         "A half spectrum has n/2+1 complex values in each row, and in place a real row is padded to 2(n/2+1)."},
        {Remark::workAreaTooSmall, "a work area was too small", "work-area-too-small", "The work area is too small.",
         "Give the plan as many bytes as cufftGetSize says, after planning."},
        {Remark::notGpuMemory, "a buffer was not GPU memory", "not-gpu-memory",
         "A buffer is not memory that the GPU can reach.",
         "Pass memory from cudaMalloc, check that the allocation succeeded, and do not free it before the transform."},
        {Remark::twoThreads, "two threads used the plan", "plan-on-two-threads",
         "Another thread executed or configured the plan during this execution.",
         "Give each thread a plan of its own, or hold a lock from cufftSetStream to the end of the execution's call."},
        {Remark::twoStreams, nullptr, "work-area-on-two-streams",
         "The plan, or its work area, was in use on two streams at once.",
         "Give each stream a plan and a work area of its own, or order the streams with events."},
        {Remark::spectrumReused, nullptr, "spectrum-reused",
         "The input is what an earlier C2R transform left of its spectrum, which it overwrote.",
         "Copy a spectrum before a C2R transform if you need it afterwards."},
        {Remark::checkFailed, "the check itself failed", "check-failed", "fftcheck could not queue its check.",
         "If an earlier kernel faulted, compute-sanitizer finds it."},
        {Remark::notSampled, "they were not sampled, which --all changes"},
        {Remark::captured, "they were captured in a graph, whose launches are not seen"},
        {Remark::indescribable, "no case describes them, as with callbacks or several GPUs"},
        {Remark::misaligned, "a pointer was misaligned"},
        {Remark::otherContext, "the plan's context was not the current one"},
        {Remark::failed, "the call failed"},
        {Remark::noRoom, "the check did not fit in the memory that --memory and the GPU allow"},
    };
    return wordings;
}

} // namespace fftcheck::watch
