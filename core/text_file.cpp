#include "core/text_file.hpp"

#include <iconv.h>

#include <cstring>
#include <fstream>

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
    std::optional<std::string> text{std::in_place};
    std::error_code isNoFile; // a pipe has no size
    const auto size = std::filesystem::file_size(path, isNoFile);
    text->reserve(isNoFile ? 0 : size);
    std::copy(std::istreambuf_iterator<char>(file), {}, std::back_inserter(*text));
    if (startsWith(*text, "\xff\xfe") || startsWith(*text, "\xfe\xff")) {
        text = fromUtf16(*text);
    }
    if (!text || text->find('\0') != std::string::npos) {
        throw BadInput(
            fmt::format("'{}' is not text: expected UTF-8, or UTF-16 with a byte-order mark", path.string()));
    }
    return std::move(text->erase(0, startsWith(*text, "\xef\xbb\xbf") ? 3 : 0));
}

void readCaseFile(const std::filesystem::path& path, const CaseSink& take) {
    const std::string text = readTextFile(path);
    bool any = false;
    for (std::size_t start = 0, number = 1; start < text.size(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        const std::string_view line = std::string_view(text).substr(start, end - start);
        start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
        try {
            if (const std::string content = trimmed(line.substr(0, line.find('#'))); !content.empty()) {
                parseCases(content, take);
                any = true;
            }
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("{}:{}: {}", path.string(), number, error.what()));
        }
    }
    if (!any) {
        throw BadInput(fmt::format("'{}' has no cases: expected lines such as 'r2c f32 301x301'", path.string()));
    }
}

bool isReplaceable(const std::filesystem::path& path) {
    std::error_code ignored;
    const auto status = std::filesystem::symlink_status(path, ignored);
    return !std::filesystem::exists(status) || std::filesystem::is_regular_file(status);
}

void writeWholeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
    const bool replacing = isReplaceable(path);
    const std::filesystem::path written = path.string() + (replacing ? ".partial" : "");
    std::ofstream file(written, std::ios::binary);
    write(file);
    file.close();
    if (!file) {
        const std::string why = std::strerror(errno);
        if (std::error_code ignored; replacing) {
            std::filesystem::remove(written, ignored);
        }
        throw std::runtime_error(fmt::format("cannot write '{}': {}", path.string(), why));
    }
    if (replacing) {
        std::filesystem::rename(written, path);
    }
}

} // namespace fftcheck
