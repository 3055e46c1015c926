#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace fftcheck {
inline namespace core {

/// A fact is something that a backend or the machine says of itself, for the report's environment.
using Fact = std::variant<std::string, std::int64_t>;
using Facts = std::map<std::string, Fact>;

/// Returns the fact as text. The text is empty if the fact is absent.
inline std::string textFact(const Facts& facts, const std::string& name) {
    const auto found = facts.find(name);
    if (found == facts.end()) {
        return "";
    }
    const auto* text = std::get_if<std::string>(&found->second);
    return text != nullptr ? *text : std::to_string(std::get<std::int64_t>(found->second));
}

/// Returns the fact's number, or zero if the fact is absent or is text.
inline std::int64_t numberFact(const Facts& facts, const std::string& name) {
    const auto found = facts.find(name);
    const auto* number = found == facts.end() ? nullptr : std::get_if<std::int64_t>(&found->second);
    return number != nullptr ? *number : 0;
}

} // namespace core
} // namespace fftcheck
