#include "diagnosis/files/printed_array.hpp"

#include "core/support/text.hpp"
#include "diagnosis/files/printed_table.hpp"

#include <utility>

namespace fftcheck::diagnosis {
namespace {

/// Returns where a list in brackets starts. The index in "x[0] = 1" or "[0]: 1" is none.
std::size_t startOfList(const std::string& text) {
    const std::size_t at = text.find('[');
    if (at == std::string::npos ||
        (at > 0 && (std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0 || text[at - 1] == '_'))) {
        return std::string::npos;
    }
    const std::size_t first = text.find_first_not_of("[ \t\n", at);
    const std::size_t after = text.find_first_not_of("0123456789 ", at + 1);
    std::string_view rest = std::string_view(text).substr(std::min(first, text.size()));
    Digits ignored;
    return takeNumber(rest, ignored) && (after == std::string::npos || text[after] != ']' ||
                                         words(text.substr(at + 1, after - at - 1)).size() > 1)
               ? at
               : std::string::npos;
}

/// This reads nested lists, as NumPy and PyTorch print them, and OpenCV's and MATLAB's rows between semicolons.
class ListReader {
public:
    explicit ListReader(std::string_view text) : _rest(text) {}

    ShapedArray read() {
        const Shape shape = readList(0);
        if (_rest.find('[') != std::string_view::npos) {
            throw BadInput("holds several arrays: expected one to a file");
        }
        return arrayOf(_numbers, shape, _digits);
    }

private:
    static void requireSame(std::optional<Shape>& first, const Shape& next) {
        if (first && *first != next) {
            throw BadInput(fmt::format("has a row of {} after one of {}: expected rows of one length", shapeText(next),
                                       shapeText(*first)));
        }
        first = next;
    }

    Shape readList(int depth) {
        constexpr int deepest = 32;
        if (depth > deepest) {
            throw BadInput(fmt::format("has lists nested over {} deep", deepest));
        }
        _rest.remove_prefix(1);
        std::optional<Shape> item;
        std::optional<Shape> row;
        Index items = 0;
        Index rows = 0;
        for (bool closed = false; !closed;) {
            skipAny(_rest, " \t\n,");
            if (_rest.empty()) {
                throw BadInput("ends inside a list: expected ']'");
            }
            if (_rest.front() == ']' || _rest.front() == ';') {
                closed = _rest.front() == ']';
                _rest.remove_prefix(1);
                if (items > 0) {
                    requireSame(row, {std::exchange(items, 0)});
                    ++rows;
                }
            } else {
                requireSame(item, _rest.front() == '[' ? readList(depth + 1) : readNumber());
                ++items;
            }
        }
        if (!row || !item) {
            throw BadInput("has an empty list: expected numbers");
        }
        Shape shape = *item;
        shape.insert(shape.begin(), rows > 1 && row->front() == 1 ? 0 : 1, row->front());
        shape.insert(shape.begin(), rows > 1 ? 1 : 0, rows);
        return shape;
    }

    Shape readNumber() {
        const auto number = takeNumber(_rest, _digits);
        if (!number) {
            throw BadInput(fmt::format("has '{}' in a list: expected a number",
                                       excerpt(_rest.substr(0, _rest.find_first_of(" \n")), 40)));
        }
        _numbers.push_back(*number);
        return {};
    }

    std::string_view _rest;
    std::vector<PrintedNumber> _numbers;
    Digits _digits;
};

} // namespace

ShapedArray readPrintedArray(std::string text) {
    // Word processors and web pages bring these minus signs, spaces and dots.
    for (const auto& [fancy, plain] :
         {std::pair{"\r\n", "\n"}, {"\r", "\n"}, {"\u2212", "-"}, {"\u00a0", " "}, {"\u2026", "..."}}) {
        text = join(split(text, fancy), plain);
    }
    if (const std::size_t dots = text.find("...", text.find_first_of("0123456789")); dots != std::string::npos) {
        throw BadInput(fmt::format(
            "line {} has '...', so values were left out of the print. Save the array with np.save, or print "
            "it after np.set_printoptions(threshold=sys.maxsize) or torch.set_printoptions(profile='full')",
            1 + std::count(text.begin(), text.begin() + static_cast<Index>(dots), '\n')));
    }
    const std::size_t list = startOfList(text);
    return list != std::string::npos ? ListReader(std::string_view(text).substr(list)).read()
                                     : readPrintedTable(split(text, "\n"));
}

} // namespace fftcheck::diagnosis
