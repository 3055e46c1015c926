#include "diagnosis/search/spectrum.hpp"

#include "reference/transform.hpp"

#include <numeric>

namespace fftcheck::diagnosis {

Spectrum::Spectrum(const Array& input, Geometry geometry, Value mean, KnownSums& shared)
    : _grid(input, geometry.in), _geometry(std::move(geometry)),
      _precision(std::max(input.element().precision, Precision::f32)), _mean(mean), _shared(shared) {}

double Spectrum::multiplicityOf(std::size_t axis, Index index) const {
    const Index length = _geometry.lengths[axis];
    if (_geometry.kind == Kind::c2r && _geometry.isHalved(axis)) {
        return index == 0 || 2 * index == length ? 1 : 2 * index < length ? 2 : 0;
    }
    return index < length ? 1 : 0;
}

std::vector<std::complex<double>> Spectrum::weightsAlong(std::size_t axis, Index bin) const {
    const Index extent = _geometry.in.extents[axis];
    const Index length = _geometry.lengths[axis];
    std::vector<std::complex<double>> weights(extent);
    for (Index i = 0; i < extent; ++i) {
        const Index index = shiftedIndex(i, extent, _geometry.inShift);
        const double turns = static_cast<double>(index * bin % length) / static_cast<double>(length);
        weights[i] = multiplicityOf(axis, index) * (bin == 0 ? 1 : std::polar(1.0, -2 * M_PI * turns));
    }
    return weights;
}

std::complex<double> Spectrum::sumAt(const Shape& position) {
    if (const auto known = _known.find(position); known != _known.end()) {
        return known->second;
    }
    const auto [shared, isNew] = _shared.try_emplace(keyOf(position));
    if (isNew) {
        shared->second = sumUp(position);
    }
    return _known[position] = shared->second.ofValues - std::complex<double>(_mean) * shared->second.ofOnes;
}

Shape Spectrum::keyOf(const Shape& position) const {
    const View& in = _geometry.in;
    bool isTotal = _geometry.kind != Kind::c2r;
    for (std::size_t axis = 0; axis < position.size(); ++axis) {
        isTotal = isTotal && position[axis] == 0 && _geometry.lengths[axis] >= in.extents[axis];
    }
    // The plain sum of all the values is the same in any order, and dismisses most geometries.
    if (isTotal && in.pitch == 0) {
        return {static_cast<Index>(in.parts), product(in.extents)};
    }
    Shape key{static_cast<Index>(in.parts), static_cast<Index>(_geometry.inShift),
              _geometry.kind == Kind::c2r ? static_cast<Index>(_geometry.halved) : -1};
    for (const Shape* part : {&in.extents, &_grid.steps(), &_geometry.lengths, &position}) {
        key.insert(key.end(), part->begin(), part->end());
    }
    return key;
}

KnownSum Spectrum::sumUp(const Shape& position) const {
    const Shape& steps = _grid.steps();
    Index member = 0;
    for (std::size_t axis = 0; axis < position.size(); ++axis) {
        member += _geometry.lengths[axis] == 0 ? position[axis] * steps[axis] : 0;
    }
    // The innermost sum goes along the memory.
    std::vector<std::size_t> axes = _geometry.axes();
    std::sort(axes.begin(), axes.end(), [&](std::size_t a, std::size_t b) { return steps[a] > steps[b]; });
    std::vector<std::vector<std::complex<double>>> weights;
    std::complex<double> ofOnes = 1;
    for (const std::size_t axis : axes) {
        const auto& along = weights.emplace_back(weightsAlong(axis, position[axis]));
        ofOnes *= std::accumulate(along.begin(), along.end(), std::complex<double>());
    }
    const std::function<std::complex<double>(std::size_t, Index)> sumFrom = [&](std::size_t depth, Index place) {
        const Index step = steps[axes[depth]];
        const auto count = static_cast<Index>(weights[depth].size());
        if (depth + 1 == axes.size()) {
            return _grid.weightedSum(place, step, weights[depth].data(), count);
        }
        std::complex<double> sum = 0;
        for (Index i = 0; i < count; ++i) {
            sum += weights[depth][i] * sumFrom(depth + 1, place + i * step);
        }
        return sum;
    };
    return {sumFrom(0, member), ofOnes};
}

Shape Spectrum::steps() const {
    // The transformed axes come last, as the reference needs them.
    Shape steps(_geometry.lengths.size());
    Index step = 1;
    for (const bool transformed : {true, false}) {
        for (auto axis = steps.size(); axis-- > 0;) {
            if ((_geometry.lengths[axis] != 0) == transformed) {
                steps[axis] = step;
                step *= transformed ? _geometry.lengths[axis] : _geometry.in.extents[axis];
            }
        }
    }
    return steps;
}

Array Spectrum::sums() const {
    const Shape& extents = _geometry.in.extents;
    const Shape to = steps();
    Case c(Kind::c2c, std::min(_precision, Precision::f64), _geometry.shape());
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        c.batch *= _geometry.lengths[axis] == 0 ? extents[axis] : 1;
    }
    Array gathered({_precision, true}, c.elements());
    std::fill_n(gathered.data(), gathered.byteSize(), std::byte{0});
    const std::function<void(std::size_t, Index, Index, Index, Index, double)> gather =
        [&](std::size_t axis, Index first, Index last, Index source, Index target, double times) {
            const bool transformed = _geometry.lengths[axis] != 0;
            for (Index i = first; i < last; ++i) {
                const Index index = transformed ? shiftedIndex(i, extents[axis], _geometry.inShift) : i;
                const double often = transformed ? times * multiplicityOf(axis, index) : times;
                const Index from = source + i * _grid.steps()[axis];
                if (often != 0 && axis + 1 == extents.size()) {
                    gathered.set(target + index * to[axis], (_grid.at(from) - _mean) * static_cast<long double>(often));
                } else if (often != 0) {
                    gather(axis + 1, 0, extents[axis + 1], from, target + index * to[axis], often);
                }
            }
        };
    parallelFor(extents[0], product(extents) / extents[0],
                [&](Index first, Index last) { gather(0, first, last, 0, 0, 1); });
    return reference::rightTransform(c, gathered);
}

} // namespace fftcheck::diagnosis
