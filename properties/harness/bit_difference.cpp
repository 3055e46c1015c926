#include "properties/harness/bit_difference.hpp"

#include <bitset>
#include <cstring>

namespace fftcheck::properties {

std::optional<BitDifference> findBitDifference(const char* buffer, Element element, const Bytes& expected,
                                               const Bytes& actual) {
    if (std::memcmp(expected.data(), actual.data(), expected.size()) == 0) {
        return std::nullopt;
    }
    const Index width = scalarBytes(element.precision);
    const auto numberAt = [&](const Bytes& image, Index byte) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, image.data() + byte, width);
        return bits;
    };
    const auto hexadecimal = [&](std::uint64_t bits) { return fmt::format("0x{:0{}x}", bits, 2 * width); };
    BitDifference difference;
    for (Index byte = 0; byte < expected.size(); byte += width) {
        const std::uint64_t right = numberAt(expected, byte);
        const std::uint64_t seen = numberAt(actual, byte);
        if (right == seen) {
            continue;
        }
        if (difference.numbers == 0) {
            difference = {
                buffer, byte, byte / element.bytes(), hexadecimal(right), hexadecimal(seen), hexadecimal(right ^ seen)};
        }
        ++difference.numbers;
        difference.bits += static_cast<Index>(std::bitset<64>(right ^ seen).count());
    }
    return difference;
}

} // namespace fftcheck::properties
