#include "core/support/version.hpp"

namespace fftcheck {
inline namespace core {
namespace {

std::vector<std::int64_t> versionNumbers(const std::string& version) {
    std::vector<std::int64_t> numbers;
    for (const auto& part : split(version, ".")) {
        numbers.push_back(parseWholeNumber(part.substr(0, part.find_first_not_of("0123456789"))).value_or(0));
    }
    numbers.resize(4);
    return numbers;
}

} // namespace

bool isAtLeast(const std::string& version, const std::string& least) {
    return versionNumbers(version) >= versionNumbers(least);
}

bool isInVersionFamily(const std::string& version, const std::string& family) {
    return startsWith(version + ".", family + ".");
}

bool isVersion(const std::string& text) {
    const Strings parts = split(text, ".");
    return std::all_of(parts.begin(), parts.end(), [](auto& part) { return parseWholeNumber(part).has_value(); });
}

} // namespace core
} // namespace fftcheck
