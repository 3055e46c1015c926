#pragma once

#include "core/precision.hpp"
#include "core/shape.hpp"

namespace fftcheck {

/// Three transforms, then the element-wise product of two spectra, and the convolution of an image with a kernel.
enum class Kind { c2c, r2c, c2r, mul, conv };
FFTCHECK_NAMES(Kind, "c2c", "r2c", "c2r", "mul", "conv")

enum class Input { noise, impulse, tone, constant, image, wide, nonHermitian };
FFTCHECK_NAMES(Input, "noise", "impulse", "tone", "constant", "image", "wide", "non-hermitian")

enum class Planner { automatic, simple, many, many64, xt, object, reused };
FFTCHECK_NAMES(Planner, "auto", "simple", "many", "many64", "xt", "object", "reused")

enum class WorkArea { library, caller, shared };
FFTCHECK_NAMES(WorkArea, "auto", "caller", "shared")

enum class Callback { none, load, store, both };
FFTCHECK_NAMES(Callback, "none", "load", "store", "both")

enum class Destination { given, empty, resized, host };
FFTCHECK_NAMES(Destination, "given", "empty", "resized", "host")

/// One side's layout as the case states it, counted in that side's elements. Stating a stride, distance or
/// embed at all selects cuFFT's advanced layout, so "istride=1" is not the same call as no stride.
struct SideOptions {
    std::optional<Index> stride;
    std::optional<Index> dist;
    Shape embed;
    Index offset = 0;

    bool advanced() const { return stride || dist || !embed.empty(); }
};

/// Describes one computation completely, data included. case_options.cpp says what each field means.
struct Case {
    Kind kind = Kind::c2c;
    Precision precision = Precision::f32;
    Shape shape;
    Index batch = 1;
    bool inverse = false;
    bool inplace = false;
    bool scale = false;
    SideOptions in;
    SideOptions out;
    Input input = Input::noise;
    Index seed = 0;

    Planner planner = Planner::automatic;
    WorkArea work = WorkArea::library;
    bool stream = false;
    bool graph = false;
    Callback callback = Callback::none;

    bool column = false;
    bool rows = false;
    bool flipInverse = false;
    bool complexInput = false;
    bool complexOutput = false;
    bool swappedSize = false;
    Destination destination = Destination::given;

    bool conjugate = false;
    Shape kernel;
    Shape block;

    /// N, the points of one transform.
    Index points() const { return product(shape); }
    Index elements() const { return points() * batch; }
    bool isTransform() const { return kind == Kind::c2c || kind == Kind::r2c || kind == Kind::c2r; }
    bool isRealTransform() const { return kind == Kind::r2c || kind == Kind::c2r; }
    bool isInverse() const { return inverse || kind == Kind::c2r; }
    /// False for a caller's mistake, run only to see what the library makes of it.
    bool hasRightAnswer() const { return !swappedSize && input != Input::nonHermitian; }
    bool advancedLayout() const { return in.advanced() || out.advanced(); }
    bool loadsByCallback() const { return callback == Callback::load || callback == Callback::both; }
    bool storesByCallback() const { return callback == Callback::store || callback == Callback::both; }
};

/// The factor between the case's right answer and the plain unnormalised one.
long double gainOf(const Case& c);
/// The same mathematics with packed buffers and no options of any library.
Case plainCase(const Case& c);
/// The transform that undoes `c`, reading the layout that `c` writes.
Case reversedCase(const Case& c);
/// Why the case describes nothing that could be checked; empty when it is well-formed.
std::string whyMalformed(const Case& c);

} // namespace fftcheck
