// Stands in for cuFFT where there is no GPU: it computes nothing, and refuses what cuFFT would.

#include <atomic>
#include <cstdint>

#pragma GCC visibility push(default)
extern "C" {

int cufftCreate(int* plan) {
    static std::atomic<int> last;
    *plan = ++last;
    return 0;
}
int cufftMakePlan1d(int /*plan*/, int n, int /*type*/, int /*batch*/, void* /*size*/) { return n < 1 ? 8 : 0; }
/// Through the exported names, as a library may.
int cufftPlan1d(int* plan, int n, int type, int batch) {
    return cufftCreate(plan) + cufftMakePlan1d(*plan, n, type, batch, nullptr);
}
int cufftPlan2d(int* plan, ...) { return cufftCreate(plan); }
int cufftPlanMany(int* plan, ...) { return cufftCreate(plan); }
int cufftXtMakePlanMany(...) { return 0; }
int cufftSetStream(...) { return 0; }
int cufftSetWorkArea(...) { return 0; }
int cufftDestroy(...) { return 0; }
int cufftExecC2C(...) { return 0; }
int cufftExecZ2D(...) { return 0; }
int cufftXtExec(...) { return 0; }
int cufftExecR2C(int /*plan*/, void* in, void* /*out*/) {
    return reinterpret_cast<std::uintptr_t>(in) % 8 == 0 ? 0 : 4;
}
}
#pragma GCC visibility pop
