#include "diagnosis/search/pair.hpp"

#include "diagnosis/arrays.hpp"
#include "diagnosis/search/parallel_parts.hpp"

#include <numeric>

namespace fftcheck::diagnosis {
namespace {

Value meanOf(const Array& values, Parts parts) {
    const Index scalars = values.size() * values.element().scalars();
    const Index count = parts == Parts::own ? values.size() : scalars / 2;
    const Grid grid(values, {parts, {count}});
    const auto sums = parallelParts(count, 1, [&](Index first, Index last) {
        Value sum = 0;
        for (Index i = first; i < last; ++i) {
            sum += grid.at(i * grid.steps()[0]);
        }
        return sum;
    });
    return std::accumulate(sums.begin(), sums.end(), Value()) / static_cast<long double>(count);
}

} // namespace

Precision precisionOf(const ShapedArray& output, bool isExact) {
    constexpr double nineDigits = 1e-10;
    const Array& values = output.values;
    if (output.computedIn || (!isExact && output.uncertainty > nineDigits)) {
        return output.computedIn.value_or(Precision::f32);
    }
    // Many programs compute in f32, and convert the result before they save it.
    for (Index i = 0; values.element().precision > Precision::f32 && i < values.size(); ++i) {
        if (Value(std::complex<float>(values[i])) != values[i]) {
            return Precision::f64;
        }
    }
    return std::min(values.element().precision, Precision::f32);
}

Pair::Pair(const ShapedArray& in, const ShapedArray& out, ErrorModel errorModel)
    : input(in), output(out), model(errorModel), inputNorm(static_cast<double>(normOf(in.values))) {
    takeAsExact(false);
    const Index scalars = out.values.size() * out.values.element().scalars();
    withScalarType(out.values.element().precision, [&](auto zero) {
        for (Index i = 0; i < scalars; ++i) {
            const auto value = static_cast<double>(out.values.scalars<decltype(zero)>()[i]);
            least = std::min(least, value);
            largest = std::max(largest, value);
        }
    });
}

void Pair::takeAsExact(bool exact) {
    precision = precisionOf(output, exact);
    inputUncertainty = exact ? 0 : input.uncertainty;
    outputUncertainty = exact ? 0 : output.uncertainty;
}

Value Pair::meanOfInput(Parts parts) const {
    if (means.count(parts) == 0) {
        means[parts] = meanOf(input.values, parts);
    }
    return means[parts];
}

} // namespace fftcheck::diagnosis
