// A wrapper of cuFFT for images, with a planted mistake that square images hide. Find it with:
// fftcheck case "c2c f32 480x640" --backend ./mistaken_wrapper.so

#include <cufft.h>
#include <fftcheck/plugin.h>

namespace {

struct Plan {
    cufftHandle handle;
    int direction;
};

const char* unsupported(const fftcheck_transform* t) {
    const bool image = t->rank == 2 && t->batch == 1 && t->packed != 0;
    return image && t->kind == FFTCHECK_C2C && t->precision == FFTCHECK_F32 ? nullptr : "only one packed c2c f32 image";
}

int plan(const fftcheck_transform* t, void** made) {
    const int height = static_cast<int>(t->n[0]);
    const int width = static_cast<int>(t->n[1]);
    cufftHandle handle = 0;
    const int status = cufftPlan2d(&handle, width, height, CUFFT_C2C); // the mistake: cuFFT's "nx" is the height
    *made = status == 0 ? new Plan{handle, t->inverse != 0 ? CUFFT_INVERSE : CUFFT_FORWARD} : nullptr;
    return status;
}

int execute(void* plan, void* in, void* out) {
    const auto* p = static_cast<Plan*>(plan);
    return cufftExecC2C(p->handle, static_cast<cufftComplex*>(in), static_cast<cufftComplex*>(out), p->direction);
}

void destroy(void* plan) {
    cufftDestroy(static_cast<Plan*>(plan)->handle);
    delete static_cast<Plan*>(plan);
}

} // namespace

const fftcheck_plugin* fftcheck_get_plugin() {
    static const fftcheck_plugin plugin{
        FFTCHECK_PLUGIN_VERSION, "mistaken wrapper", FFTCHECK_DEVICE_MEMORY, unsupported, plan, execute, destroy};
    return &plugin;
}
