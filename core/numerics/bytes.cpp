#include "core/numerics/bytes.hpp"

#include "core/numerics/parallel.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <new>

namespace fftcheck {
inline namespace core {

Bytes::Bytes(Index size) : _size(size) {
    constexpr Index hugePage = Index{2} << 20;
    const bool large = size >= 4 * hugePage;
    void* data = nullptr;
    if (posix_memalign(&data, large ? hugePage : 256, std::max<Index>(size, 1)) != 0) {
        throw std::bad_alloc();
    }
    if (large) {
        madvise(data, size, MADV_HUGEPAGE); // Page faults are most of the cost of filling a large buffer.
    }
    _data.reset(static_cast<std::byte*>(data));
}

std::uint64_t digestOf(const void* data, Index size) {
    const auto* bytes = static_cast<const char*>(data);
    const auto termAt = [&](Index at, Index length) {
        std::uint64_t word = 0;
        if (length > 0) { // Empty data may be null.
            std::memcpy(&word, bytes + at, length);
        }
        return scramble(word ^ scramble(at));
    };
    std::atomic<std::uint64_t> digest = size + termAt(size / 8 * 8, size % 8);
    parallelFor(size / 8, 1, [&](Index first, Index last) {
        std::uint64_t sum = 0;
        for (Index word = first; word < last; ++word) {
            sum += termAt(8 * word, 8);
        }
        digest += sum;
    });
    return digest;
}

} // namespace core
} // namespace fftcheck
