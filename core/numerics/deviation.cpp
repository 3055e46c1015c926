#include "core/numerics/deviation.hpp"

#include <map>
#include <mutex>

namespace fftcheck {
inline namespace core {
namespace {

void accumulate(Deviation& d, Index at, double errorSquared, double expectedSquared) {
    ++d.count;
    d.expectedSquares += expectedSquared;
    if (expectedSquared > d.peak * d.peak) {
        d.peak = std::sqrt(expectedSquared);
    }
    if (!std::isfinite(errorSquared)) {
        d.worstAt = d.notFinite++ == 0 ? at : d.worstAt;
        return;
    }
    d.errorSquares += errorSquared;
    if (errorSquared > d.worstError * d.worstError && d.notFinite == 0) {
        d.worstError = std::sqrt(errorSquared);
        d.worstAt = at;
    }
}

template <class Actual, class Expected>
Deviation compareRange(const Array& actual, const Array& expected, long double factor, Index first, Index last) {
    using Wide = std::conditional_t<sizeof(Actual) >= sizeof(double), long double, double>;
    const Index scalars = actual.element().scalars();
    const auto* got = actual.scalars<Actual>();
    const auto* right = expected.scalars<Expected>();
    const auto gain = static_cast<Wide>(factor);
    Deviation d;
    for (Index i = first; i < last; ++i) {
        double errorSquared = 0;
        double expectedSquared = 0;
        for (Index s = i * scalars; s < (i + 1) * scalars; ++s) {
            const Wide wanted = gain * static_cast<Wide>(right[s]);
            const auto error = static_cast<double>(static_cast<Wide>(got[s]) - wanted);
            errorSquared += error * error;
            expectedSquared += static_cast<double>(wanted * wanted);
        }
        accumulate(d, i, errorSquared, expectedSquared);
    }
    return d;
}

} // namespace

double Deviation::rms() const { return count == 0 ? 0 : std::sqrt(expectedSquares / static_cast<double>(count)); }

double Deviation::relativeL2() const {
    if (notFinite > 0) {
        return HUGE_VAL;
    }
    return errorSquares == 0 ? 0 : std::sqrt(errorSquares / expectedSquares);
}

std::string Deviation::describe(double limit) const {
    if (notFinite > 0) {
        return fmt::format("{} of {} values are NaN or infinite, the first at element {}", notFinite, count, worstAt);
    }
    if (relativeL2() > limit) {
        return fmt::format("relative L2 error {:.2e}, limit {:.2e}", relativeL2(), limit);
    }
    return fmt::format("element {} is off by {:.2e}, limit {:.2e}", worstAt, worstError, elementLimit(limit));
}

void Deviation::add(Index at, Value actual, Value expected) {
    accumulate(*this, at, static_cast<double>(std::norm(actual - expected)), static_cast<double>(std::norm(expected)));
}

void Deviation::merge(const Deviation& other) {
    if (notFinite == 0 && (other.notFinite > 0 || other.worstError > worstError)) {
        worstAt = other.worstAt;
    }
    count += other.count;
    notFinite += other.notFinite;
    errorSquares += other.errorSquares;
    expectedSquares += other.expectedSquares;
    worstError = std::max(worstError, other.worstError);
    peak = std::max(peak, other.peak);
}

void Deviation::assumeRmsOfAtLeast(double least) {
    expectedSquares = std::max(expectedSquares, least * least * static_cast<double>(count));
}

Deviation deviationOf(const Array& actual, const Array& expected, long double factor) {
    if (actual.size() != expected.size() || actual.element().complex != expected.element().complex) {
        throw std::logic_error("compared arrays of different sizes");
    }
    std::map<Index, Deviation> parts; // The parts are merged in order, so that the sums repeat.
    std::mutex mutex;
    parallelFor(actual.size(), 1, [&](Index first, Index last) {
        const Deviation part = withScalarType(actual.element().precision, [&](auto got) {
            return withScalarType(expected.element().precision, [&](auto right) {
                return compareRange<decltype(got), decltype(right)>(actual, expected, factor, first, last);
            });
        });
        const std::lock_guard lock(mutex);
        parts[first] = part;
    });
    Deviation total;
    for (const auto& part : parts) {
        total.merge(part.second);
    }
    return total;
}

double rmsOf(const Array& values) { return deviationOf(values, values).rms(); }

} // namespace core
} // namespace fftcheck
