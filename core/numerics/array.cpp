#include "core/numerics/array.hpp"

#include <cstring>

namespace fftcheck {
inline namespace core {

Array Array::fromBytes(Element element, const void* data, Index bytes) {
    Array array(element, bytes / element.bytes());
    std::memcpy(array.data(), data, array.byteSize());
    return array;
}

Value Array::operator[](Index i) const {
    return withScalarType(_element.precision, [&](auto zero) {
        const auto* values = scalars<decltype(zero)>();
        return _element.complex ? Value(values[2 * i], values[2 * i + 1]) : Value(values[i], 0);
    });
}

void Array::set(Index i, Value value) {
    withScalarType(_element.precision, [&](auto zero) {
        using Scalar = decltype(zero);
        Scalar* at = scalars<Scalar>() + i * _element.scalars();
        at[0] = static_cast<Scalar>(value.real());
        if (_element.complex) {
            at[1] = static_cast<Scalar>(value.imag());
        }
    });
}

Array Array::slice(Index first, Index count) const {
    return fromBytes(_element, data() + first * _element.bytes(), count * _element.bytes());
}

Array Array::converted(Precision precision) const { return converted(precision, 1, 1); }

Array Array::converted(Precision precision, Index length, Index pitch) const {
    Array result({precision, _element.complex}, _size / length * pitch);
    const Index fromStep = length * _element.scalars();
    const Index toStep = pitch * _element.scalars();
    withScalarType(_element.precision, [&](auto fromZero) {
        withScalarType(precision, [&](auto toZero) {
            using To = decltype(toZero);
            const auto* from = scalars<decltype(fromZero)>();
            To* to = result.scalars<To>();
            parallelFor(_size / length, fromStep, [&](Index first, Index last) {
                const Index atOnce = length == pitch ? last - first : 1;
                for (Index row = first; row < last; row += atOnce) {
                    std::transform(from + row * fromStep, from + (row + atOnce) * fromStep, to + row * toStep,
                                   [](auto x) { return static_cast<To>(x); });
                }
            });
        });
    });
    return result;
}

Array Array::reinterpreted(Element element, Index size) && {
    if (size * element.bytes() > _bytes.size()) {
        throw std::logic_error("an array was read past its memory");
    }
    _element = element;
    _size = size;
    return std::move(*this);
}

bool Array::sameBits(const Array& other) const {
    return byteSize() == other.byteSize() && std::memcmp(data(), other.data(), byteSize()) == 0;
}

} // namespace core
} // namespace fftcheck
