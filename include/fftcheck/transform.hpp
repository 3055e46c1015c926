// This header describes a case as your own tests see it, and makes input for it. Link to fftcheck::fftcheck.
#pragma once

#include <fftcheck/check.hpp>

#include <cstdint>
#include <ostream>
#include <vector>

namespace fftcheck {

struct Transform {
    /// Element (x, y, z) of batch member b is at offset + b*dist + ((x*embed[1] + y)*embed[2] + z)*stride, in this
    /// side's own elements.
    struct Side {
        std::vector<long long> embed;
        long long stride = 1;
        long long dist = 0;
        long long offset = 0;
        /// The whole buffer has this many elements.
        std::size_t size = 0;
    };

    /// IsFftOf and `fftcheck case` both accept this text.
    std::string text;
    /// The kind is "c2c", "r2c" or "c2r".
    std::string kind;
    /// The precision is "f16", "bf16", "f32" or "f64".
    std::string precision;
    /// The slowest axis comes first.
    std::vector<long long> shape;
    long long batch = 1;
    /// This is also set for c2r.
    bool inverse = false;
    bool inplace = false;
    Side in;
    Side out;
};

inline std::ostream& operator<<(std::ostream& out, const Transform& transform) { return out << transform.text; }

/// The choices say what a generator may draw, besides any shape of one to three axes, any batch and either direction.
struct Choices {
    long long mostElements = 1 << 14;
    bool inplace = false;
    /// This allows strides, distances, embeds and offsets.
    bool layouts = false;
};

/// Parses the text of a case. It throws std::invalid_argument if the text is not one c2c, r2c or c2r case.
[[gnu::visibility("default")]] Transform parseTransform(const std::string& text);

namespace detail {

[[gnu::visibility("default")]] void fillInput(const std::string& transform, void* buffer, const Numbers& sort);
[[gnu::visibility("default")]] Transform drawTransform(const std::string& kindAndPrecision, long long mostElements,
                                                       bool inplace, bool layouts, std::uint64_t seed);
[[gnu::visibility("default")]] std::vector<Transform> simplerTransforms(const std::string& transform);

} // namespace detail

/// Returns the whole input buffer, with the data that fftcheck itself would use, which for c2r is Hermitian, and zeros
/// in any gaps. It throws std::invalid_argument unless `Item` is the transform's input element.
template <class Item> std::vector<Item> inputFor(const Transform& transform) {
    std::vector<Item> buffer(transform.in.size);
    detail::fillInput(transform.text, buffer.data(), numbersOf(buffer));
    return buffer;
}

} // namespace fftcheck
