#include "diagnosis/files/printed_table.hpp"

#include "diagnosis/files/printed_number.hpp"

#include <set>

namespace fftcheck::diagnosis {
namespace {

using Row = std::vector<PrintedNumber>;
constexpr std::size_t nowhere = std::string::npos;

bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// A spreadsheet's errors, such as #VALUE! and #N/A, are no comments.
bool isComment(const std::string& text) {
    return startsWith(text, "#") && !matchesGlob(text.substr(0, text.find_first_of(",;\t ")), "#[A-Z]*[!?/]*");
}

/// Takes a label such as "out[3] =", "re:" or "3:" from the start of the text, and returns its name.
std::optional<std::string> takeLabel(std::string_view& text) {
    constexpr std::size_t longest = 80;
    const std::string_view label = text.substr(0, text.substr(0, longest).find_first_of("=:"));
    if (label.size() == text.size() || label.empty() ||
        (!parseWholeNumber(trimmed(label)) && std::isalpha(static_cast<unsigned char>(label[0])) == 0 &&
         label[0] != '[')) {
        return std::nullopt;
    }
    text.remove_prefix(label.size() + 1);
    return std::string(label.substr(0, label.find_first_of("[(. 0123456789")));
}

struct Line {
    Row numbers;
    std::optional<std::string> label;
    /// This is the first thing that is neither a number nor a label.
    std::string stray;
};

Line readLine(std::string_view text) {
    constexpr std::string_view separators = " \t,;\"'|";
    Line line;
    for (skipAny(text, separators); !text.empty(); skipAny(text, separators)) {
        // Digits start a label only at the start of a line.
        const bool mayBeLabel = !isDigit(text[0]) || (line.numbers.empty() && !line.label);
        if (const auto name = mayBeLabel ? takeLabel(text) : std::nullopt) {
            line.label = line.label.value_or(*name);
        } else if (const auto number = takeNumber(text);
                   number && (text.empty() || separators.find(text[0]) != nowhere || text[0] == '(')) {
            line.numbers.push_back(*number);
        } else {
            line.stray = excerpt(text.substr(0, text.find_first_of(separators)), 40);
            break;
        }
    }
    return line;
}

Strings namesInHeader(const std::string& header) {
    std::string plain = header;
    plain.erase(std::remove_if(plain.begin(), plain.end(), [](char c) { return c == '"' || c == '#'; }), plain.end());
    const std::size_t separator = plain.find_first_of(";\t,");
    Strings names = separator == nowhere ? words(plain) : split(plain, plain.substr(separator, 1));
    std::transform(names.begin(), names.end(), names.begin(), trimmed);
    while (!names.empty() && names.back().empty()) {
        names.pop_back();
    }
    return names;
}

std::string firstWordOf(const std::string& name) { return lowercase(name.substr(0, name.find_first_of(" _(["))); }

/// Returns the columns of the real and the imaginary parts, if the header names both.
std::optional<std::pair<std::size_t, std::size_t>> columnsOfParts(const Strings& names) {
    const auto columnOf = [&](const Strings& spellings) {
        const auto isIt = [&](const std::string& name) { return contains(spellings, firstWordOf(name)); };
        return static_cast<std::size_t>(std::find_if(names.begin(), names.end(), isIt) - names.begin());
    };
    const std::size_t real = columnOf({"re", "real"});
    const std::size_t imaginary = columnOf({"im", "imag", "imaginary"});
    return std::max(real, imaginary) < names.size() ? std::optional(std::pair(real, imaginary)) : std::nullopt;
}

/// A row of data with one bad cell must not pass for a header. Only pandas names columns by number, after an empty
/// name.
bool hasValueAmong(const Strings& cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
        std::string cell = join(split(cells[i], ","), ".");
        std::string_view rest = cell;
        if (takeNumber(rest) && rest.empty() && !(cells[0].empty() && cell == std::to_string(i - 1))) {
            return true;
        }
    }
    return false;
}

class TableReader {
public:
    explicit TableReader(const Strings& lines) : _lines(lines) {}

    StoredArrays read() {
        skipHeading();
        _decimalCommas = usesDecimalCommas();
        for (; _next < _lines.size(); ++_next) {
            readNext();
        }
        if (_rows.empty()) {
            throw BadInput("has no numbers: expected printed numbers, CSV or, with a case, raw data");
        }
        evenOutRows();
        _names.resize(_names.size() == _rows[0].size() ? _names.size() : 0);
        const auto parts = columnsOfParts(_names);
        const std::size_t first = hasIndexColumn() ? 1 : 0;
        const auto width = static_cast<Index>(_rows[0].size() - first);
        const auto height = static_cast<Index>(_rows.size());
        Row numbers;
        for (const Row& row : _rows) {
            if (parts) {
                numbers.push_back({row[parts->first].real, row[parts->second].real, true});
            } else {
                numbers.insert(numbers.end(), row.begin() + static_cast<Index>(first), row.end());
            }
        }
        const bool isLine = parts || width == 1 || height == 1;
        StoredArrays arrays{alreadyRead(
            "", arrayOf(numbers, isLine ? Shape{static_cast<Index>(numbers.size())} : Shape{height, width}))};
        if (parts) {
            arrays.push_back(arrays[0]);
            arrays[1].name = _names[parts->first] + "," + _names[parts->second];
        }
        for (std::size_t column = first; column < _names.size(); ++column) {
            if (!parts || (column != parts->first && column != parts->second)) {
                numbers.clear();
                std::transform(_rows.begin(), _rows.end(), std::back_inserter(numbers),
                               [&](const Row& row) { return row[column]; });
                arrays.push_back(alreadyRead(_names[column], arrayOf(numbers, {height})));
            }
        }
        return arrays;
    }

private:
    [[noreturn]] void refuse(const std::string& why) const {
        throw BadInput(fmt::format("line {} {}", _next + 1, why));
    }

    static bool isMatlabs(const std::string& line) {
        const Strings parts = words(line);
        return parts.size() >= 2 && (parts[1] == "*" || (startsWith(parts[0], "Column") && parseWholeNumber(parts[1])));
    }

    /// Whatever comes before the first line of numbers is a title, or the header.
    void skipHeading() {
        for (; _next < _lines.size(); ++_next) {
            const std::string text = trimmed(_lines[_next]);
            const Line line = readLine(text);
            if (text.find("(:,:,") != nowhere) {
                refuse("starts a page of a MATLAB array of three axes: expected a vector or a matrix");
            }
            // pandas starts its header with an empty name, for the index.
            const bool isHeader = !line.stray.empty() || line.numbers.empty() || text[0] == ',';
            if (!isHeader || isMatlabs(text)) {
                return;
            }
            const Strings cells = namesInHeader(text);
            if (text.find_first_of(",;\t") != nowhere && !line.label && !isComment(text) && hasValueAmong(cells)) {
                refuse(fmt::format("is '{}': expected a number in every cell, or a name in every cell",
                                   excerpt(text, 60)));
            }
            // A row of units may follow the names.
            if (!cells.empty() && !columnsOfParts(_names)) {
                _names = line.label ? Strings() : cells;
            }
        }
    }

    bool usesDecimalCommas() const {
        bool points = false;
        bool between = false;
        bool otherSeparators = false;
        bool oneEach = true;
        for (std::size_t i = _next; i < _lines.size(); ++i) {
            const std::string text = trimmed(_lines[i]);
            if (isComment(text)) {
                continue;
            }
            points = points || text.find_first_of(".(") != nowhere;
            bool quoted = false;
            for (std::size_t at = 0; at + 1 < text.size(); ++at) {
                quoted = quoted != (text[at] == '"');
                if (at > 0 && text[at] == ',' && isDigit(text[at - 1]) && isDigit(text[at + 1])) {
                    between = true;
                    otherSeparators = otherSeparators || quoted || text.find_first_of(";\t ") != nowhere;
                }
            }
            oneEach = oneEach && std::count(text.begin(), text.end(), ',') <= 1;
        }
        if (between && points && otherSeparators && _lines[_next].find_first_of(";\"") != nowhere) {
            refuse(
                "and those after it have both points and commas within numbers: expected no separators of thousands");
        }
        if (!between || points) {
            return false;
        }
        if (oneEach && !otherSeparators && _names.size() != 1 && _names.size() != 2) {
            refuse(
                fmt::format("is '{}', where a comma may be a decimal comma or may separate two columns: add a header "
                            "that names each column, or write decimal points",
                            excerpt(_lines[_next], 40)));
        }
        return otherSeparators || (oneEach && _names.size() == 1);
    }

    void readNext() {
        std::string text = trimmed(_lines[_next]);
        if (isComment(text) || startsWith(text, "%") || startsWith(text, "```") || text == ">>") {
            return;
        }
        if (isMatlabs(text)) {
            // MATLAB gives a common factor, and prints a wide matrix in blocks of columns.
            _factor = words(text)[1] == "*" ? std::strtod(text.c_str(), nullptr) : _factor;
            _rowInBlock = 0;
            return;
        }
        if (_decimalCommas) {
            std::replace(text.begin(), text.end(), ',', '.');
        }
        Line line = readLine(text);
        if (!line.stray.empty()) {
            refuse(fmt::format("has '{}': expected a number", line.stray));
        }
        const std::string cells = text.substr(0, text.find_last_not_of(",;") + 1);
        if (!cells.empty() &&
            (cells[0] == ',' || cells[0] == ';' || cells.find(",,") != nowhere || cells.find(";;") != nowhere)) {
            refuse("has an empty cell: expected a number in each");
        }
        if (line.label) {
            _labels.insert(*line.label);
        }
        if (_labels.size() > 1 || (line.label && line.numbers.empty())) {
            refuse("starts another array: expected one to a file, or a name before each");
        }
        for (PrintedNumber& number : line.numbers) {
            number = scaled(number, _factor);
        }
        if (!line.numbers.empty()) {
            _rows.resize(std::max(_rows.size(), _rowInBlock + 1));
            Row& row = _rows[_rowInBlock++];
            row.insert(row.end(), line.numbers.begin(), line.numbers.end());
        }
    }

    /// A list that was wrapped at a fixed width has a shorter last line.
    void evenOutRows() {
        const std::size_t width = _rows[0].size();
        const auto odd = std::find_if(_rows.begin(), _rows.end(), [&](const Row& row) { return row.size() != width; });
        if (odd == _rows.end()) {
            return;
        }
        if (odd + 1 != _rows.end() || odd->size() > width || !_names.empty() || width == 2) {
            throw BadInput(
                fmt::format("has {} in row {} of its numbers, and {} in the first: expected rows of one length",
                            counted(odd->size(), "value"), odd - _rows.begin() + 1, width));
        }
        for (std::size_t i = 1; i < _rows.size(); ++i) {
            _rows[0].insert(_rows[0].end(), _rows[i].begin(), _rows[i].end());
        }
        _rows.resize(1);
    }

    /// A first column of indices, times or frequencies says where the values lie, and holds none.
    bool hasIndexColumn() const {
        const long double first = _rows[0][0].real.value;
        bool counts = _rows.size() > 1 && _rows[0].size() > 1 && (first == 0 || first == 1);
        for (std::size_t i = 0; counts && i < _rows.size(); ++i) {
            counts = _rows[i][0].likeIndex && _rows[i][0].real.value == first + i;
        }
        if (!_names.empty()) {
            const std::string name = firstWordOf(_names[0]);
            return (counts && contains(Strings{"", "i", "k", "n", "index", "idx", "bin", "sample"}, name)) ||
                   (_names.size() > 1 && contains(Strings{"t", "time", "f", "freq", "frequency"}, name));
        }
        if (counts && _rows[0].size() == 2 && !_rows[0][1].complex) {
            throw BadInput("has a first column that counts up, which may be an index or the real parts: add a header, "
                           "such as 'index value' or 're im'");
        }
        return counts && _rows[0].size() <= 3;
    }

    const Strings& _lines;
    std::size_t _next = 0;
    Strings _names;
    bool _decimalCommas = false;
    double _factor = 1;
    std::set<std::string> _labels;
    std::vector<Row> _rows;
    std::size_t _rowInBlock = 0;
};

} // namespace

StoredArrays listPrintedTable(const Strings& lines) { return TableReader(lines).read(); }

} // namespace fftcheck::diagnosis
