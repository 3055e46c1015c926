#include "diagnosis/search/fitting.hpp"

#include "diagnosis/arrays.hpp"
#include "diagnosis/users_data.hpp"

#include <mutex>

namespace fftcheck::diagnosis {
namespace {

/// Many programs compute in f32, and convert the result before they save it.
Precision precisionOf(const ShapedArray& output) {
    constexpr double nineDigits = 1e-10;
    const Array& values = output.values;
    if (output.printingError > nineDigits) {
        return Precision::f32;
    }
    for (Index i = 0; values.element().precision > Precision::f32 && i < values.size(); ++i) {
        if (Value(std::complex<float>(values[i])) != values[i]) {
            return Precision::f64;
        }
    }
    return std::min(values.element().precision, Precision::f32);
}

bool isLogarithm(Kept kept) { return kept >= Kept::logMagnitude; }

/// Returns the natural logarithm of the magnitude that one unit of a logarithmic output stands for.
double unitOfLogarithm(Kept kept) {
    return kept == Kept::decibels ? std::log(10.0) / 20 : kept == Kept::log10Magnitude ? std::log(10.0) : 1;
}

/// Errors are judged on the magnitudes, since a logarithm blows up those of the smallest values.
Value linearised(Value observed, Kept kept) {
    const auto value = static_cast<double>(observed.real());
    if (isLogarithm(kept)) {
        return kept == Kept::logOfOnePlus ? std::expm1(value) : std::exp(value * unitOfLogarithm(kept));
    }
    return kept == Kept::power ? std::sqrt(value) : observed;
}

} // namespace

Pair::Pair(const ShapedArray& in, const ShapedArray& out, ErrorModel errorModel)
    : input(in), output(out), model(errorModel), precision(precisionOf(out)),
      inputNorm(static_cast<double>(normOf(in.values))) {
    const Index scalars = out.values.size() * out.values.element().scalars();
    withScalarType(out.values.element().precision, [&](auto zero) {
        for (Index i = 0; i < scalars; ++i) {
            const auto value = static_cast<double>(out.values.scalars<decltype(zero)>()[i]);
            least = std::min(least, value);
            largest = std::max(largest, value);
        }
    });
}

Fitter::Fitter(const Pair& pair, const Geometry& geometry, const View& out, Value mean)
    : _pair(pair), _geometry(geometry), _out(out), _observed(pair.output.values, out),
      _spectrum(pair.input.values, geometry, mean, pair.sums), _sumSteps(_spectrum.steps()),
      _roundingLimit(limitOnAnyData(pair.model, Case(Kind::c2c, pair.precision, geometry.shape()))),
      _points(static_cast<double>(product(geometry.shape()))) {
    constexpr std::uint64_t probeCount = 4;
    double members = 1;
    for (std::size_t axis = 0; axis < out.extents.size(); ++axis) {
        members *= geometry.lengths[axis] == 0 ? static_cast<double>(out.extents[axis]) : 1;
    }
    _typicalSum = pair.inputNorm / std::sqrt(members) * (geometry.kind == Kind::c2r ? 2 : 1);
    // The first probe is of a plain sum, which is the same in both directions.
    for (std::uint64_t probe = 0; probe < probeCount; ++probe) {
        Shape& position = _probes.emplace_back();
        for (std::size_t axis = 0; axis < out.extents.size(); ++axis) {
            const bool atOrigin = probe == 0 && geometry.lengths[axis] != 0;
            position.push_back(atOrigin ? 0 : static_cast<Index>(scramble(8 * probe + axis) % out.extents[axis]));
        }
    }
}

bool Fitter::admits(const Finish& finish) const {
    const bool resultIsComplex = _geometry.kind != Kind::c2r && finish.kept == Kept::all;
    if (_observed.isComplex() != resultIsComplex ||
        (finish.outShift == Shift::ifftshift && !_geometry.shiftsDifferOn(_out.extents))) {
        return false;
    }
    if (_geometry.kind == Kind::c2r) {
        return finish.inverse && !finish.conjugatesOutput && finish.kept != Kept::realPart;
    }
    return _geometry.kind == Kind::c2c || (!finish.inverse && !finish.conjugatesInput);
}

double Fitter::limitFor(const Finish& finish) const {
    double stored = _pair.output.printingError;
    if (isLogarithm(finish.kept)) {
        // An error of the logarithm is a relative error of the magnitude. That of zero is exact.
        const double size = std::max(std::isinf(_pair.least) ? 0 : std::abs(_pair.least), std::abs(_pair.largest));
        stored = (stored + 2 * unitRoundoff(_pair.precision)) * size * unitOfLogarithm(finish.kept);
    }
    return _roundingLimit + stored + std::sqrt(2.0) * _pair.input.printingError;
}

double Fitter::scaleOf(const Finish& finish) const {
    return finish.norm == Norm::byN ? 1 / _points : finish.norm == Norm::byRootN ? 1 / std::sqrt(_points) : 1;
}

Index Fitter::sumIndexOf(std::size_t axis, Index index, const Finish& finish) const {
    const Index length = _geometry.lengths[axis];
    return length != 0 && index != 0 && finish.inverse != finish.conjugatesInput ? length - index : index;
}

Index Fitter::placeAlong(std::size_t axis, Index index, const Finish& finish) const {
    const bool shifts = _geometry.lengths[axis] != 0 && finish.outShift != Shift::none;
    return (shifts ? shiftedIndex(index, _out.extents[axis], finish.outShift) : index) * _observed.steps()[axis];
}

Value Fitter::finished(Value sum, const Finish& finish, long double scale) const {
    const bool real = _geometry.kind == Kind::c2r || finish.kept == Kept::realPart;
    const long double sign = finish.conjugatesInput != finish.conjugatesOutput ? -1 : 1;
    const Value value(scale * sum.real(), real ? 0 : scale * sign * sum.imag());
    return finish.kept >= Kept::magnitude ? std::sqrt(std::norm(value)) : value;
}

bool Fitter::mayFit(const Finish& finish) {
    // The sums of a probe are rounded too, term by term.
    constexpr double probeError = 1e-11;
    const double scale = scaleOf(finish);
    const auto peak = static_cast<double>(finish.kept >= Kept::power ? linearised(_pair.largest, finish.kept).real()
                                                                     : 2 * std::max(-_pair.least, _pair.largest));
    const double allowed = 2 * (limitFor(finish) + probeError) * (4 * scale * _typicalSum + 2 * peak);
    Shape ofSum(_out.extents.size());
    return std::isfinite(allowed) && std::all_of(_probes.begin(), _probes.end(), [&](const Shape& position) {
               Index place = 0;
               for (std::size_t axis = 0; axis < position.size(); ++axis) {
                   ofSum[axis] = sumIndexOf(axis, position[axis], finish);
                   place += placeAlong(axis, position[axis], finish);
               }
               const Value expected = finished(Value(_spectrum.sumAt(ofSum)), finish, scale);
               return std::norm(linearised(_observed.at(place), finish.kept) - expected) <=
                      static_cast<long double>(allowed) * allowed;
           });
}

void Fitter::compareFrom(std::size_t axis, Index first, Index last, Index sum, Index place, const Finish& finish,
                         Deviation& deviation) const {
    const long double scale = scaleOf(finish);
    for (Index i = first; i < last; ++i) {
        const Index from = sum + sumIndexOf(axis, i, finish) * _sumSteps[axis];
        const Index at = place + placeAlong(axis, i, finish);
        if (axis + 1 < _out.extents.size()) {
            compareFrom(axis + 1, 0, _out.extents[axis + 1], from, at, finish, deviation);
        } else {
            deviation.add(at, linearised(_observed.at(at), finish.kept), finished(_sums[from], finish, scale));
        }
    }
}

std::optional<Fit> Fitter::fit(const Finish& finish) {
    // With fewer digits than this in all, one of the many descriptions could fit by chance.
    constexpr double leastDigits = 9;
    constexpr double widestLimit = 0.2;
    const double limit = limitFor(finish);
    const auto numbers =
        static_cast<double>(product(_out.extents) * (_observed.isComplex() && _geometry.kind == Kind::c2c ? 2 : 1));
    if (limit > widestLimit || -std::log10(4 * limit) * numbers < leastDigits) {
        return std::nullopt;
    }
    if (_sums.size() == 0) {
        _sums = _spectrum.sums();
    }
    Deviation whole;
    std::mutex mutex;
    parallelFor(_out.extents[0], product(_out.extents) / _out.extents[0], [&](Index first, Index last) {
        Deviation part;
        compareFrom(0, first, last, 0, 0, finish, part);
        const std::lock_guard lock(mutex);
        whole.merge(part);
    });
    // What is kept may be far smaller than the terms that were rounded, but it must stand out from their errors.
    const double typical = scaleOf(finish) * _typicalSum;
    const bool standsOut = whole.rms() * widestLimit >= limit * typical && whole.rms() > 0;
    if (finish.kept == Kept::realPart || _geometry.removesMean) {
        whole.assumeRmsOfAtLeast(typical);
    }
    return standsOut && whole.within(limit)
               ? std::optional(Fit{{_geometry, finish, _out}, _pair.precision, whole.relativeL2(), limit})
               : std::nullopt;
}

} // namespace fftcheck::diagnosis
