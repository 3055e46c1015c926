#pragma once

#include "core/case/case.hpp"

#include <functional>

namespace fftcheck {
inline namespace core {

/// A field is something about a case that has a name and a value, and that a fixture's predicate can ask for.
struct CaseField {
    enum class Type { flag, choice, number, shape };

    std::string name;
    Type type;
    /// These are all the values of a flag or a choice.
    Strings choices;
    /// Returns the value as text. That is empty for a number or a shape which the case leaves out.
    std::function<std::string(const Case&)> value;
};

/// Makes the field whose value `get` takes from a case. The type that `get` returns decides the field's type.
template <class Get> CaseField makeField(const std::string& name, Get get) {
    using Value = std::decay_t<decltype(get(std::declval<const Case&>()))>;
    using Type = CaseField::Type;
    if constexpr (std::is_same_v<Value, bool>) {
        return {name, Type::flag, {"true", "false"}, [=](const Case& c) { return get(c) ? "true" : "false"; }};
    } else if constexpr (std::is_enum_v<Value>) {
        return {name, Type::choice, namesOf(Value{}), [=](const Case& c) { return nameOf(get(c)); }};
    } else if constexpr (std::is_same_v<Value, Shape>) {
        return {name, Type::shape, {}, [=](const Case& c) { return shapeText(get(c)); }};
    } else {
        return {name, Type::number, {}, [=](const Case& c) {
                    const std::optional<Index> number = get(c);
                    return number ? std::to_string(*number) : "";
                }};
    }
}

} // namespace core
} // namespace fftcheck
