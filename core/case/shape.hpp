#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fftcheck {
inline namespace core {

using Index = std::int64_t;
/// Lengths, slowest axis first. Also a position within such lengths.
using Shape = std::vector<Index>;

Index product(const Shape& shape);
std::string shapeText(const Shape& shape);
/// The bins that a real transform keeps: n/2 + 1 along the last axis.
Shape halfSpectrumShape(Shape shape);
Shape positionOf(Index flat, const Shape& shape);
/// The flat index of the position -k, for the position k at `flat`.
Index mirroredIndex(Index flat, const Shape& shape);

/// Ascending, with repeats; none for 1.
std::vector<Index> primeFactors(Index n);
Index largestPrimeFactor(Index n);
Index largestPrimeFactor(const Shape& shape);
bool isPrime(Index n);
bool isPowerOfTwo(Index n);
/// The least number from `n` up with no prime factor above `largestFactor`, which is at most 7.
Index nextSmooth(Index n, Index largestFactor);
/// "7716 = 2^2 * 3 * 643"
std::string factorisationText(Index n);

/// cuFFT has kernels for primes up to this one, and uses Bluestein's algorithm beyond it.
constexpr Index largestKernelPrime = 127;

} // namespace core
} // namespace fftcheck
