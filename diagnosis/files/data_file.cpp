#include "diagnosis/files/data_file.hpp"

#include "diagnosis/arrays.hpp"
#include "diagnosis/files/npy_header.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

namespace fftcheck::diagnosis {
namespace {

// Both processors that we support are little-endian, so only files marked big-endian are swapped.
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

void readBytes(std::istream& file, Index offset, std::byte* to, Index count) {
    file.clear();
    file.seekg(offset);
    if (!file.read(reinterpret_cast<char*>(to), count)) {
        throw BadInput(fmt::format("cannot be read: expected {} bytes, got {}", count, file.gcount()));
    }
}

Array readIntegers(std::istream& file, const NpyHeader& header, Precision atLeast) {
    const Index count = product(header.shape);
    const Index width = header.itemBytes;
    Bytes bytes(count * width);
    readBytes(file, header.dataOffset, bytes.data(), bytes.size());
    const Precision exact = width <= 2 ? Precision::f32 : width == 4 ? Precision::f64 : Precision::extended;
    const long double range = std::ldexp(1.0L, static_cast<int>(8 * width));
    return Array::generate({std::max(exact, atLeast), false}, count, [&](Index i) {
        std::uint64_t bits = 0;
        for (Index b = 0; b < width; ++b) {
            bits =
                bits << 8 | std::to_integer<unsigned>(bytes.data()[i * width + (header.bigEndian ? b : width - 1 - b)]);
        }
        const auto value = static_cast<long double>(header.kind == 'b' ? std::min<std::uint64_t>(bits, 1) : bits);
        return Value(header.kind == 'i' && 2 * value >= range ? value - range : value);
    });
}

Array readFloats(std::istream& file, const NpyHeader& header) {
    const bool complex = header.kind == 'c';
    const Index width = header.itemBytes / (complex ? 2 : 1);
    const Precision precision = width == 2 ? Precision::f16 : width == 4 ? Precision::f32 : Precision::f64;
    Array values({precision, complex}, product(header.shape));
    readBytes(file, header.dataOffset, values.data(), values.byteSize());
    for (Index at = 0; header.bigEndian && at < values.byteSize(); at += width) {
        std::reverse(values.data() + at, values.data() + at + width);
    }
    return values;
}

Array inRowMajorOrder(const Array& values, const Shape& shape) {
    Array result(values.element(), values.size());
    const Index bytes = values.element().bytes();
    parallelFor(values.size(), 1, [&](Index first, Index last) {
        for (Index to = first; to < last; ++to) {
            Index from = 0;
            Index rest = to;
            for (auto n = shape.rbegin(); n != shape.rend(); ++n) {
                from = from * *n + rest % *n;
                rest /= *n;
            }
            std::memcpy(result.data() + to * bytes, values.data() + from * bytes, bytes);
        }
    });
    return result;
}

/// OpenCV keeps complex numbers as two channels. But a real array may simply have rows of two.
bool holdsPairs(const Array& values, const Shape& shape, const Layout& expected) {
    if (!expected.element.complex || values.element().complex || shape.size() < 2 || shape.back() != 2) {
        return false;
    }
    return expected.dims.back() != 2 || values.size() != expected.count();
}

Array readNpy(std::istream& file, const NpyHeader& header, Index fileBytes, const Layout& expected) {
    const Index needed = product(header.shape) * header.itemBytes;
    if (const Index found = fileBytes - header.dataOffset; found != needed) {
        throw BadInput(fmt::format("{}: expected {} bytes of data for its shape ({}), found {}",
                                   found < needed ? "truncated" : "too long", needed, shapeText(header.shape), found));
    }
    const bool floats = header.kind == 'f' || header.kind == 'c';
    Array values = floats ? readFloats(file, header) : readIntegers(file, header, expected.element.precision);
    if (header.fortranOrder) {
        values = inRowMajorOrder(values, header.shape);
    }
    if (holdsPairs(values, header.shape, expected)) {
        return reinterpreted(values, {values.element().precision, true});
    }
    return values;
}

Array readRaw(std::istream& file, Index fileBytes, const Layout& expected) {
    // One byte to an element can only be an 8-bit image. Two could as well be f16, bf16, signed or unsigned.
    if (fileBytes == expected.count()) {
        return readIntegers(file, {'u', 1, false, false, {fileBytes}}, expected.element.precision);
    }
    Element element = expected.element;
    if (fileBytes % element.bytes() != 0) {
        // An odd count of reals is still whole as a real signal, a CCS spectrum of odd rows, or half the precision.
        element.complex = false;
        const Index reals = fileBytes / element.bytes();
        const bool whole = reals == expected.count() || reals == 2 * expected.count() - expected.rowCount();
        if (fileBytes % element.bytes() != 0 || !whole) {
            throw BadInput(fmt::format("truncated, or not this case's data: expected {} bytes ({} values of {} bytes), "
                                       "found {}",
                                       expected.count() * expected.element.bytes(), expected.count(),
                                       expected.element.bytes(), fileBytes));
        }
    }
    Array values(element, fileBytes / element.bytes());
    readBytes(file, 0, values.data(), fileBytes);
    return values;
}

Array readEitherFormat(const std::filesystem::path& path, const Layout& expected) {
    std::error_code error;
    const auto fileBytes = static_cast<Index>(std::filesystem::file_size(path, error));
    if (error) {
        throw BadInput(fmt::format("cannot be read as a regular file: {}", error.message()));
    }
    if (fileBytes == 0) {
        throw BadInput(
            fmt::format("is empty: expected {} bytes of data, found 0", expected.count() * expected.element.bytes()));
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw BadInput(fmt::format("cannot be opened: {}", std::strerror(errno)));
    }
    if (const auto header = readNpyHeader(file, fileBytes)) {
        return readNpy(file, *header, fileBytes, expected);
    }
    // A damaged .npy file would pass for raw data of a strange size, which hides the real trouble.
    if (path.extension() == ".npy" && fileBytes != expected.count() * expected.element.bytes() &&
        fileBytes != expected.extentBytes()) {
        throw BadInput(fmt::format("has neither the .npy magic nor the size of raw data: expected {} bytes, found {}",
                                   expected.count() * expected.element.bytes(), fileBytes));
    }
    return readRaw(file, fileBytes, expected);
}

} // namespace

Array readDataFile(const std::filesystem::path& path, const Layout& expected) {
    try {
        return readEitherFormat(path, expected);
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("{}: {}", path.string(), error.what()));
    }
}

} // namespace fftcheck::diagnosis
