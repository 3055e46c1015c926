#include "diagnosis/files/data_file.hpp"

#include "core/support/text_file.hpp"
#include "diagnosis/arrays.hpp"
#include "diagnosis/files/npy_header.hpp"
#include "diagnosis/files/printed_array.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>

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

ShapedArray readNpy(std::istream& file, const NpyHeader& header, Index fileBytes, Precision leastPrecision) {
    const Index needed = product(header.shape) * header.itemBytes;
    if (const Index found = fileBytes - header.dataOffset; found != needed) {
        throw BadInput(fmt::format("{}: expected {} bytes of data for its shape ({}), found {}",
                                   found < needed ? "truncated" : "too long", needed, shapeText(header.shape), found));
    }
    const bool floats = header.kind == 'f' || header.kind == 'c';
    Array values = floats ? readFloats(file, header) : readIntegers(file, header, leastPrecision);
    return {header.fortranOrder ? inRowMajorOrder(values, header.shape) : std::move(values),
            header.shape.empty() ? Shape{1} : header.shape};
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

void refuseOtherFormats(std::string_view start) {
    constexpr std::pair<std::string_view, const char*> formats[] = {
        {"MATLAB 5.0 MAT", "a MATLAB file"},
        {"MATLAB 7.3 MAT", "a MATLAB file"},
        {"PK\x03\x04", "a zip archive, such as .npz, .pt or .xlsx"},
        {"\x89PNG\r\n", "a PNG image"},
        {"\xff\xd8\xff\xe0", "a JPEG image"},
        {"\xff\xd8\xff\xe1", "a JPEG image"},
        {"\x89HDF\r\n", "an HDF5 file"},
        {"%YAML", "a YAML file"},
        {"<?xml", "an XML file"},
        {"RIFF", "a WAV or other RIFF file"}};
    for (const auto& [magic, name] : formats) {
        if (startsWith(start, magic)) {
            throw BadInput(fmt::format("is {}, which is not read: save the array as .npy, or print its numbers", name));
        }
    }
}

/// Binary numbers hardly ever go without control characters for long.
bool looksLikeText(std::string_view start) {
    const auto isControl = [](unsigned char c) { return c < ' ' && std::isspace(c) == 0; };
    const auto isPlain = [](unsigned char c) { return c < 0x80; };
    const bool isUtf16 = start.size() > 3 && ((startsWith(start, "\xff\xfe") && start[3] == 0) ||
                                              (startsWith(start, "\xfe\xff") && start[2] == 0));
    return isUtf16 || (std::none_of(start.begin(), start.end(), isControl) &&
                       start.find_first_of("0123456789") != std::string_view::npos &&
                       start.find_first_of(" \t\r\n,;") != std::string_view::npos &&
                       4 * std::count_if(start.begin(), start.end(), isPlain) > 3 * static_cast<Index>(start.size()));
}

ShapedArray readAnyFormat(std::istream& file, Index fileBytes, const std::filesystem::path& path,
                          const std::optional<Layout>& expected) {
    constexpr Index mostTextBytes = Index{64} << 20;
    if (fileBytes == 0) {
        throw BadInput(expected ? fmt::format("is empty: expected {} bytes of data, found 0",
                                              expected->count() * expected->element.bytes())
                                : "is empty");
    }
    if (const auto header = readNpyHeader(file, fileBytes)) {
        return readNpy(file, *header, fileBytes, expected ? expected->element.precision : Precision::f32);
    }
    const auto firstBytes = [&](Index count) {
        std::string bytes(std::min(count, fileBytes), '\0');
        readBytes(file, 0, reinterpret_cast<std::byte*>(bytes.data()), static_cast<Index>(bytes.size()));
        return bytes;
    };
    const std::string start = firstBytes(4096);
    // No text holds a number in each byte, so that is an 8-bit image.
    const bool isImage = expected && fileBytes == expected->count();
    refuseOtherFormats(isImage ? "" : start);
    const bool hasRawSize = expected && (fileBytes == expected->count() * expected->element.bytes() ||
                                         fileBytes == expected->extentBytes());
    if (!isImage && looksLikeText(start) && path.extension() != ".npy") {
        try {
            if (fileBytes > mostTextBytes) {
                throw BadInput("is too large: expected at most 64 MiB of text, so save the array as .npy");
            }
            return readPrintedArray(decodedText(firstBytes(fileBytes), "it"));
        } catch (const BadInput&) {
            if (!hasRawSize) {
                throw;
            }
        }
    }
    if (!expected) {
        throw BadInput("is neither a .npy file nor text with numbers. Raw data need a case, which says what they hold");
    }
    // A damaged .npy file would pass for raw data of a strange size, which hides the real trouble.
    if (path.extension() == ".npy" && !hasRawSize) {
        throw BadInput(fmt::format("has neither the .npy magic nor the size of raw data: expected {} bytes, found {}",
                                   expected->count() * expected->element.bytes(), fileBytes));
    }
    Array values = readRaw(file, fileBytes, *expected);
    const Shape flat{values.size()};
    return {std::move(values), flat};
}

ShapedArray readFileOrInput(const std::filesystem::path& path, const std::optional<Layout>& expected) {
    if (path == "-") {
        std::stringstream all;
        all << std::cin.rdbuf();
        all.clear();
        return readAnyFormat(all, all.tellp(), path, expected);
    }
    std::error_code error;
    const auto fileBytes = static_cast<Index>(std::filesystem::file_size(path, error));
    if (error) {
        throw BadInput(fmt::format("cannot be read as a regular file: {}", error.message()));
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw BadInput(fmt::format("cannot be opened: {}", std::strerror(errno)));
    }
    return readAnyFormat(file, fileBytes, path, expected);
}

} // namespace

ShapedArray readDataFile(const std::filesystem::path& path, const std::optional<Layout>& expected) {
    try {
        ShapedArray array = readFileOrInput(path, expected);
        if (expected && holdsPairs(array.values, array.shape, *expected)) {
            array.values = reinterpreted(array.values, {array.values.element().precision, true});
            array.shape.pop_back();
        }
        return array;
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("{}: {}", path == "-" ? "standard input" : path.string(), error.what()));
    }
}

} // namespace fftcheck::diagnosis
