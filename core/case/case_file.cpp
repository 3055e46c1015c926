#include "core/case/case_file.hpp"

#include "core/support/text_file.hpp"

namespace fftcheck {
inline namespace core {
namespace {

constexpr std::size_t largestCaseFile = std::size_t{512} << 20;

} // namespace

CaseFile::CaseFile(std::filesystem::path path) : _path(std::move(path)), _text(readTextFile(_path, largestCaseFile)) {
    forEachLine([&](const std::string& line) { requireFewCases(_count += countCases(line)); });
    if (_count == 0) {
        throw BadInput(fmt::format("'{}' has no cases: expected lines such as 'r2c f32 301x301'", _path.string()));
    }
}

void CaseFile::forEachCase(const CaseSink& take) const {
    forEachLine([&](const std::string& line) { parseCases(line, take); });
}

void CaseFile::forEachLine(const std::function<void(const std::string&)>& use) const {
    for (std::size_t start = 0, number = 1; start < _text.size(); ++number) {
        const std::size_t end = std::min(_text.find_first_of("\r\n", start), _text.size());
        const std::string_view line = std::string_view(_text).substr(start, end - start);
        start = end + (_text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
        try {
            if (const std::string content = trimmed(line.substr(0, line.find('#'))); !content.empty()) {
                use(content);
            }
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("{}:{}: {}", _path.string(), number, error.what()));
        }
    }
}

} // namespace core
} // namespace fftcheck
