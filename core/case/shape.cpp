#include "core/case/shape.hpp"

#include "core/support/text.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace fftcheck {
inline namespace core {
namespace {

Index leastSmoothMultiple(Index base, Index atLeast, Index largestFactor) {
    if (base >= atLeast) {
        return base;
    }
    Index least = std::numeric_limits<Index>::max();
    for (const Index factor : {2, 3, 5, 7}) {
        if (factor <= largestFactor) {
            least = std::min(least, leastSmoothMultiple(base * factor, atLeast, factor));
        }
    }
    return least;
}

} // namespace

Index product(const Shape& shape) { return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies<>()); }

std::string shapeText(const Shape& shape) {
    std::string text;
    for (const Index n : shape) {
        text += (text.empty() ? "" : "x") + std::to_string(n);
    }
    return text;
}

Shape halfSpectrumShape(Shape shape) {
    shape.back() = shape.back() / 2 + 1;
    return shape;
}

Shape positionOf(Index flat, const Shape& shape) {
    Shape position(shape.size());
    for (auto axis = shape.size(); axis-- > 0;) {
        position[axis] = flat % shape[axis];
        flat /= shape[axis];
    }
    return position;
}

Index mirroredIndex(Index flat, const Shape& shape) {
    Index mirrored = 0;
    Index step = 1;
    for (auto n = shape.rbegin(); n != shape.rend(); ++n) {
        mirrored += (*n - flat % *n) % *n * step;
        flat /= *n;
        step *= *n;
    }
    return mirrored;
}

std::vector<Index> primeFactors(Index n) {
    std::vector<Index> factors;
    for (Index p = 2; p * p <= n; p += p == 2 ? 1 : 2) {
        for (; n % p == 0; n /= p) {
            factors.push_back(p);
        }
    }
    if (n > 1) {
        factors.push_back(n);
    }
    return factors;
}

Index largestPrimeFactor(Index n) { return n < 2 ? 1 : primeFactors(n).back(); }

Index largestPrimeFactor(const Shape& shape) {
    Index largest = 1;
    for (const Index n : shape) {
        largest = std::max(largest, largestPrimeFactor(n));
    }
    return largest;
}

bool isPrime(Index n) { return primeFactors(n).size() == 1; }

bool isPowerOfTwo(Index n) { return (n & (n - 1)) == 0; }

Index nextSmooth(Index n, Index largestFactor) { return leastSmoothMultiple(1, n, largestFactor); }

std::string factorisationText(Index n) {
    const auto factors = primeFactors(n);
    if (factors.size() < 2) {
        return fmt::format("{}{}", n, factors.empty() ? "" : " is prime");
    }
    Strings powers;
    for (auto factor = factors.begin(); factor != factors.end();) {
        const auto count = std::count(factor, factors.end(), *factor);
        powers.push_back(count == 1 ? std::to_string(*factor) : fmt::format("{}^{}", *factor, count));
        factor += count;
    }
    return fmt::format("{} = {}", n, join(powers, " * "));
}

} // namespace core
} // namespace fftcheck
