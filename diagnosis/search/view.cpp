#include "diagnosis/search/view.hpp"

namespace fftcheck::diagnosis {

Grid::Grid(const Array& array, const View& view) : _array(array), _steps(view.extents.size()) {
    const bool interleaved = view.parts == Parts::pairs || (view.parts == Parts::own && array.element().complex);
    _toImaginary = interleaved ? 1 : view.parts == Parts::planes ? array.size() * array.element().scalars() / 2 : 0;
    Index step = interleaved ? 2 : 1;
    for (std::size_t i = 0; i < _steps.size(); ++i) {
        const std::size_t axis = view.columnMajor ? i : _steps.size() - 1 - i;
        _steps[axis] = step;
        step *= i == 0 && view.pitch != 0 ? view.pitch : view.extents[axis];
    }
}

Value Grid::at(Index place) const {
    return withScalarType(_array.element().precision, [&](auto zero) {
        const auto* scalars = _array.scalars<decltype(zero)>() + place;
        return Value(static_cast<long double>(*scalars),
                     isComplex() ? static_cast<long double>(scalars[_toImaginary]) : 0);
    });
}

std::complex<double> Grid::weightedSum(Index place, Index step, const std::complex<double>* weights,
                                       Index count) const {
    return withScalarType(_array.element().precision, [&](auto zero) {
        const auto* scalars = _array.scalars<decltype(zero)>() + place;
        const auto sumFrom = [&](Index first) {
            std::complex<double> sum = 0;
            for (Index i = 0; i < count; ++i) {
                sum += weights[i] * static_cast<double>(scalars[first + i * step]);
            }
            return sum;
        };
        return isComplex() ? sumFrom(0) + std::complex<double>(0, 1) * sumFrom(_toImaginary) : sumFrom(0);
    });
}

Shape squeezed(const Shape& shape) {
    Shape kept;
    std::copy_if(shape.begin(), shape.end(), std::back_inserter(kept), [](Index n) { return n != 1; });
    return kept.empty() ? Shape{1} : kept;
}

} // namespace fftcheck::diagnosis
