// This header judges a transform's output, with fftcheck's limits and diagnosis. Link to fftcheck::fftcheck.
#pragma once

#include <complex>
#include <cstddef>
#include <iterator>
#include <string>
#include <type_traits>

namespace fftcheck {

/// This is a view of numbers in host memory, which it does not own.
struct Numbers {
    const void* data = nullptr;
    std::size_t bytes = 0;
    /// One real number takes this many bytes: 4 for float, 8 for double, and 2 for the case's 16-bit type.
    std::size_t scalarBytes = 0;
    /// This is false for a real array, and also for a complex array that is held as pairs of reals.
    bool complex = false;
};

struct Judgement {
    bool right = false;
    /// The error is the relative L2 error, which is infinite for NaN or a wrong size. The limit is the most that it may
    /// be.
    double error = 0;
    double limit = 0;
    /// The cause is the id of the mistake that explains a wrong output. It is empty if none does.
    std::string cause;
    /// The explanation gives the error and the limit. For a wrong output, it also says what happened and how to fix it.
    std::string explanation;
};

/// Judges whether `output` is the unnormalised transform of `input` that `transform` describes, with text such as "r2c
/// f32 301x301". Each array is packed, or is the whole buffer of the case's layout. It throws std::invalid_argument if
/// the text is not a case, or if the arrays cannot belong to it.
[[gnu::visibility("default")]] Judgement judgeFft(const std::string& transform, const Numbers& input,
                                                  const Numbers& output);

namespace detail {

template <class T, class = void> struct ScalarOf {
    static_assert(std::is_floating_point_v<T> || sizeof(T) == 2, "expected floating-point or complex elements");
    using Type = T;
};
template <class T> struct ScalarOf<std::complex<T>> { using Type = T; };
/// This specialisation covers cufftComplex, cufftDoubleComplex and __half2.
template <class T> struct ScalarOf<T, std::void_t<decltype(T::x), decltype(T::y)>> { using Type = decltype(T::x); };

} // namespace detail

/// Views a vector, an array or any other contiguous container.
template <class Container> Numbers numbersOf(const Container& values) {
    using Item = std::remove_cv_t<std::remove_reference_t<decltype(*std::data(values))>>;
    using Scalar = typename detail::ScalarOf<Item>::Type;
    return {std::data(values), std::size(values) * sizeof(Item), sizeof(Scalar), !std::is_same_v<Item, Scalar>};
}

} // namespace fftcheck
