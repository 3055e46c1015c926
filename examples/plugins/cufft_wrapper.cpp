// A correct wrapper of cuFFT. Check it with: fftcheck run --backend ./cufft_wrapper.so

#include <cufftXt.h>
#include <fftcheck/plugin.h>

#include <memory>

namespace {

struct Plan {
    cufftHandle handle = 0;
    int direction = CUFFT_FORWARD;
    ~Plan() { cufftDestroy(handle); }
};

const char* unsupported(const fftcheck_transform* t) {
    return t->precision < FFTCHECK_F32 ? "no 16-bit types" : nullptr;
}

int plan(const fftcheck_transform* t, void** made) {
    const cufftType types[2][3] = {{CUFFT_C2C, CUFFT_R2C, CUFFT_C2R}, {CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D}};
    fftcheck_transform shape = *t; // cuFFT takes no const
    fftcheck_layout in = *t->in;
    fftcheck_layout out = *t->out;
    auto p = std::make_unique<Plan>();
    p->direction = t->inverse != 0 ? CUFFT_INVERSE : CUFFT_FORWARD;
    size_t work = 0;
    cufftCreate(&p->handle);
    const int status = cufftMakePlanMany64(p->handle, t->rank, shape.n, t->packed != 0 ? nullptr : in.embed, in.stride,
                                           in.dist, t->packed != 0 ? nullptr : out.embed, out.stride, out.dist,
                                           types[t->precision == FFTCHECK_F64 ? 1 : 0][t->kind], t->batch, &work);
    *made = status == 0 ? p.release() : nullptr;
    return status;
}

int execute(void* plan, void* in, void* out) {
    const auto* p = static_cast<Plan*>(plan);
    return cufftXtExec(p->handle, in, out, p->direction);
}

void destroy(void* plan) { delete static_cast<Plan*>(plan); }

} // namespace

const fftcheck_plugin* fftcheck_get_plugin() {
    static const fftcheck_plugin plugin{
        FFTCHECK_PLUGIN_VERSION, "cuFFT wrapper", FFTCHECK_DEVICE_MEMORY, unsupported, plan, execute, destroy};
    return &plugin;
}
