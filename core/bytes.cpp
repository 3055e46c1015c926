#include "core/bytes.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace fftcheck {

Bytes::Bytes(Index size) : _size(size) {
    constexpr Index hugePage = Index{2} << 20;
    const bool large = size >= 4 * hugePage;
    void* data = nullptr;
    if (posix_memalign(&data, large ? hugePage : 256, std::max<Index>(size, 1)) != 0) {
        throw std::bad_alloc();
    }
    if (large) {
        madvise(data, size, MADV_HUGEPAGE); // page faults are most of the cost of filling a large buffer
    }
    _data.reset(static_cast<std::byte*>(data));
}

std::uint64_t digestOf(const void* data, Index size) {
    const auto* bytes = static_cast<const char*>(data);
    std::uint64_t digest = size;
    const auto add = [&](Index at, Index length) {
        std::uint64_t word = 0;
        std::memcpy(&word, bytes + at, length);
        digest += scramble(word ^ scramble(at));
    };
    Index at = 0;
    for (; at + 8 <= size; at += 8) {
        add(at, 8);
    }
    add(at, size - at);
    return digest;
}

} // namespace fftcheck
