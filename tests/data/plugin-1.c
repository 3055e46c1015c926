/* A plugin as one built against version 1 of the interface sees it, which every later release must still run. It is a
 * normalising 1-D DFT by the definition. Tests plant faults by editing the constants. */
#include <complex.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1, NORMALISES = 1, REFUSES = 0, CRASHES = 1000, SHIFTS_ALIKE = 0 };

struct layout {
    long long embed[3], stride, dist;
};
struct transform {
    const char* text;
    int kind, precision, rank;
    long long n[3], batch;
    int inverse, inplace, packed;
    const struct layout *in, *out;
};
struct plan {
    struct transform t;
    struct layout in, out;
};

static const char* unsupported(const struct transform* t) {
    return t->kind == 0 && t->precision == 2 && t->rank == 1 && !t->inplace ? 0 : "1-D c2c f32 only";
}

static int plan(const struct transform* t, void** made) {
    if (t->n[0] == REFUSES) {
        return 42;
    }
    *(struct plan*)(*made = malloc(sizeof(struct plan))) = (struct plan){*t, *t->in, *t->out};
    return 0;
}

static int execute(void* made, void* in, void* out) {
    const struct plan* p = made;
    const long long n = p->t.n[0];
    if (n % CRASHES == 0) {
        abort();
    }
    for (long long b = 0; b < p->t.batch; ++b) {
        for (long long k = 0; k < n; ++k) {
            double complex sum = 0;
            for (long long j = 0; j < n; ++j) {
                sum += ((float complex*)in)[b * p->in.dist + j * p->in.stride] *
                       cexp((p->t.inverse ? 2 : -2) * 3.141592653589793 * I * (j * k % n) / n);
            }
            ((float complex*)out)[b * p->out.dist + k * p->out.stride] = p->t.inverse ? sum / n : sum;
        }
    }
    return 0;
}

static int shift(const void* in, void* out, int rank, const long long* n, long long batch, int bytes, int inverse) {
    for (long long i = 0; i < batch * *n; ++i) {
        const long long to = i - i % *n + (i + (*n + (inverse && !SHIFTS_ALIKE)) / 2) % *n;
        memcpy((char*)out + to * bytes, (const char*)in + i * bytes, bytes);
    }
    return rank != 1;
}

const void* fftcheck_get_plugin(void) {
    static const struct {
        int version;
        const char* name;
        int memory;
        void *unsupported, *plan, *execute, *destroy;
        int normalises_inverse;
        void* shift;
    } plugin = {VERSION, "direct DFT", 0, unsupported, plan, execute, free, NORMALISES, shift};
    return &plugin;
}
