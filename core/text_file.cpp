#include "core/text_file.hpp"

#include "core/case_text.hpp"

#include <iconv.h>

#include <cstring>
#include <fstream>
#include <sstream>

namespace fftcheck {
namespace {

std::optional<std::string> fromUtf16(std::string bytes) {
    std::string text(2 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t fromLeft = bytes.size();
    std::size_t toLeft = text.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    iconv(converter, &from, &fromLeft, &to, &toLeft);
    iconv_close(converter);
    text.resize(text.size() - toLeft);
    return fromLeft == 0 ? std::optional(text) : std::nullopt;
}

} // namespace

std::string readTextFile(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file || std::filesystem::is_directory(path)) {
        throw BadInput(fmt::format("cannot read '{}': {}", path.string(), std::strerror(file ? EISDIR : errno)));
    }
    std::ostringstream bytes;
    bytes << file.rdbuf();
    std::optional text = bytes.str();
    if (startsWith(*text, "\xff\xfe") || startsWith(*text, "\xfe\xff")) {
        text = fromUtf16(*text);
    }
    if (!text || text->find('\0') != std::string::npos) {
        throw BadInput(
            fmt::format("'{}' is not text: expected UTF-8, or UTF-16 with a byte-order mark", path.string()));
    }
    return text->substr(startsWith(*text, "\xef\xbb\xbf") ? 3 : 0);
}

std::vector<Case> readCaseFile(const std::filesystem::path& path) {
    std::string text = join(split(readTextFile(path), "\r\n"), "\n");
    std::replace(text.begin(), text.end(), '\r', '\n');
    std::vector<Case> cases;
    int number = 0;
    for (const auto& line : split(text, "\n")) {
        ++number;
        const std::string content = trimmed(line.substr(0, line.find('#')));
        try {
            const auto more = content.empty() ? std::vector<Case>() : parseCases(content);
            cases.insert(cases.end(), more.begin(), more.end());
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("{}:{}: {}", path.string(), number, error.what()));
        }
    }
    if (cases.empty()) {
        throw BadInput(fmt::format("'{}' has no cases: expected lines such as 'r2c f32 301x301'", path.string()));
    }
    return cases;
}

void writeWholeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
    const std::filesystem::path partial = path.string() + ".partial";
    std::ofstream file(partial, std::ios::binary);
    write(file);
    file.close();
    if (!file) {
        throw std::runtime_error(fmt::format("cannot write '{}': {}", path.string(), std::strerror(errno)));
    }
    std::filesystem::rename(partial, path);
}

} // namespace fftcheck
