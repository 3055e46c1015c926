#pragma once

#include "intercept/checksums/weighted_sum.hpp"

#include <cstring>
#include <type_traits>

namespace fftcheck::watch {

/// The hash and the equality of a key that consists of 64-bit words. Whatever each execution looks up for its plan is
/// hashed, since a framework evicts it from the caches between calls, and each level of a tree would then be a miss.
struct ByBytes {
    template <class Key> std::size_t operator()(const Key& key) const {
        static_assert(std::has_unique_object_representations_v<Key> && sizeof key % sizeof(std::uint64_t) == 0);
        std::uint64_t hash = 0;
        for (std::size_t at = 0; at < sizeof key; at += sizeof hash) {
            std::uint64_t word = 0;
            std::memcpy(&word, reinterpret_cast<const char*>(&key) + at, sizeof word);
            hash = hash * 0x9e3779b97f4a7c15U + word;
        }
        return checksums::mixed(hash);
    }
    template <class Key> bool operator()(const Key& a, const Key& b) const {
        return std::memcmp(&a, &b, sizeof a) == 0;
    }
};

} // namespace fftcheck::watch
