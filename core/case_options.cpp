#include "core/case_options.hpp"

namespace fftcheck {
namespace {

std::string textOf(bool flag) { return flag ? "true" : "false"; }
std::string textOf(Index number) { return std::to_string(number); }
std::string textOf(const std::optional<Index>& number) { return number ? textOf(*number) : ""; }
std::string textOf(const Shape& shape) { return shapeText(shape); }
template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>> std::string textOf(Enum value) {
    return nameOf(value);
}

/// `field` maps a case to the member; the member's type decides the syntax.
template <class Field> CaseOption option(const std::string& name, Field field, const char* kinds, const char* meaning) {
    static const Case defaults;
    using Value = std::decay_t<decltype(field(defaults))>;
    const Value& initial = field(defaults);
    CaseOption made{name, "", kinds, meaning, {}, {}, {}, {}};
    made.value = [=](const Case& c) { return textOf(field(c)); };
    made.isSet = [=](const Case& c) { return field(c) != initial; };
    made.reset = [=](Case& c) { field(c) = initial; };
    if constexpr (std::is_same_v<Value, bool>) {
        made.parse = [=](Case& c, const std::string& /*no value*/) { field(c) = true; };
    } else if constexpr (std::is_enum_v<Value>) {
        made.syntax = join(namesOf(initial), "|");
        made.parse = [=](Case& c, const std::string& text) { field(c) = parseNamed<Value>(text, name); };
    } else if constexpr (std::is_same_v<Value, Shape>) {
        made.syntax = "SHAPE";
        made.parse = [=](Case& c, const std::string& text) {
            for (const auto& length : split(text, "x")) {
                field(c).push_back(parseAtLeast(1, length, name));
            }
        };
    } else {
        made.syntax = "N";
        const Index least = initial == Index{0} ? 0 : 1;
        made.parse = [=](Case& c, const std::string& text) { field(c) = parseAtLeast(least, text, name); };
    }
    return made;
}

#define FIELD(member) ([](auto& c) -> auto& { return c.member; })

std::vector<CaseOption> makeOptions() {
    const char* all = "c2c r2c c2r mul conv";
    const char* transforms = "c2c r2c c2r";
    return {
        option("inverse", FIELD(inverse), "c2c", "the inverse direction"),
        option("inplace", FIELD(inplace), "c2c r2c c2r mul", "one buffer for input and output"),
        option("batch", FIELD(batch), transforms, "transforms in one call"),
        option("inembed", FIELD(in.embed), all, "the array that holds each input"),
        option("istride", FIELD(in.stride), transforms, "step between input elements"),
        option("idist", FIELD(in.dist), transforms, "step between inputs of a batch"),
        option("ioffset", FIELD(in.offset), all, "elements from an aligned address to the input"),
        option("onembed", FIELD(out.embed), all, "the array that holds each output"),
        option("ostride", FIELD(out.stride), transforms, "step between output elements"),
        option("odist", FIELD(out.dist), transforms, "step between outputs of a batch"),
        option("ooffset", FIELD(out.offset), all, "elements from an aligned address to the output"),
        option("kernel", FIELD(kernel), "conv", "the kernel's size"),
        option("block", FIELD(block), "conv", "the block size; automatic if left out"),
        option("conj", FIELD(conjugate), "mul conv", "conjugate the second spectrum: cross-correlation"),
        option("scale", FIELD(scale), "c2c r2c c2r mul", "OpenCV: divide by N (DFT_SCALE, mulAndScaleSpectrums)"),
        option("plan", FIELD(planner), "c2c r2c c2r conv", "the planning call, or OpenCV's kept object"),
        option("work", FIELD(work), transforms, "cuFFT: who owns the work area"),
        option("stream", FIELD(stream), all, "run on a non-default stream"),
        option("graph", FIELD(graph), transforms, "cuFFT: capture in a graph and replay that"),
        option("callback", FIELD(callback), transforms, "cuFFT: LTO callbacks"),
        option("column", FIELD(column), transforms, "OpenCV: a 1-D signal is a column, not a row"),
        option("rows", FIELD(rows), transforms, "OpenCV: DFT_ROWS on a single row; a 1-D batch implies it"),
        option("flip-inverse", FIELD(flipInverse), "r2c c2r", "OpenCV: DFT_INVERSE on r2c, and not on c2r"),
        option("complex-input", FIELD(complexInput), "c2c c2r", "OpenCV: state DFT_COMPLEX_INPUT"),
        option("complex-output", FIELD(complexOutput), "c2c r2c", "OpenCV: state DFT_COMPLEX_OUTPUT"),
        option("swapped-size", FIELD(swappedSize), transforms, "OpenCV: width and height swapped in dft_size"),
        option("dst", FIELD(destination), all, "OpenCV: what the destination holds before the call"),
        option("input", FIELD(input), all, "the data"),
        option("seed", FIELD(seed), all, "another draw of that data"),
    };
}

} // namespace

std::string CaseOption::print(const Case& c) const {
    if (!isSet(c)) {
        return "";
    }
    return syntax.empty() ? name : name + "=" + value(c);
}

const std::vector<CaseOption>& caseOptions() {
    static const auto options = makeOptions();
    return options;
}

const CaseOption* findCaseOption(std::string_view name) {
    const auto& options = caseOptions();
    const auto found = std::find_if(options.begin(), options.end(), [&](const auto& o) { return o.name == name; });
    return found == options.end() ? nullptr : &*found;
}

std::string firstOptionOutside(const Case& c, std::string_view known) {
    const std::string spaced = fmt::format(" {} ", known);
    for (const CaseOption& option : caseOptions()) {
        if (option.isSet(c) && spaced.find(" " + option.name + " ") == std::string::npos) {
            return option.print(c);
        }
    }
    return "";
}

Index parseAtLeast(Index least, const std::string& text, const std::string& what) {
    const auto number = parseWholeNumber(text);
    if (!number && !text.empty() && text.find_first_not_of("0123456789") == std::string::npos) {
        throw BadInput(fmt::format("{} '{}' overflows: expected a number below 2^63", what, text));
    }
    if (!number || *number < least) {
        throw BadInput(fmt::format("bad {} '{}': expected a whole number of at least {}", what, text, least));
    }
    return *number;
}

} // namespace fftcheck
