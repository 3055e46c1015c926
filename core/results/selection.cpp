#include "core/results/selection.hpp"

namespace fftcheck {
inline namespace core {
namespace {

std::optional<std::string> partOf(const std::string& selection, const std::string& name) {
    for (const auto& part : split(selection, ", ")) {
        if (startsWith(part, name + " ")) {
            return part.substr(name.size() + 1);
        }
        if (name == "GPU" && (part == "exclusive" || part == "shared")) {
            return part;
        }
    }
    return std::nullopt;
}

} // namespace

Strings selectionDifferences(const std::string& before, const std::string& after) {
    Strings differences;
    for (const std::string name : {"tier", "seed", "backends", "properties", "GPU", "shard", "cases"}) {
        const auto was = partOf(before, name);
        const auto is = partOf(after, name);
        if (was && is && was != is) {
            differences.push_back(name == "cases" ? "other cases or fixtures were named"
                                                  : fmt::format("{} '{}' to '{}'", name, *was, *is));
        }
    }
    return differences;
}

} // namespace core
} // namespace fftcheck
