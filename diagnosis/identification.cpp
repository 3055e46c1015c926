#include "diagnosis/identification.hpp"

#include "diagnosis/arrays.hpp"
#include "diagnosis/search/dialects.hpp"
#include "diagnosis/search/search.hpp"
#include "diagnosis/search/twists.hpp"
#include "diagnosis/users_data.hpp"

namespace fftcheck::diagnosis {
namespace {

constexpr std::size_t mostSearchedAxes = 5;

std::string storyOf(const std::vector<Twist>& twists, const Geometry& geometry) {
    Strings parts;
    for (const Twist& twist : twists) {
        parts.push_back(twist.sentence);
    }
    parts.push_back(remarkOnColours(geometry));
    return trimmed(join(parts, " "));
}

/// Returns "x" if the transform read the input as it is, and otherwise "z".
std::string nameOfInput(const View& view, const ShapedArray& input) {
    return view.parts == Parts::own && !view.columnMajor && view.extents == input.shape ? "x" : "z";
}

std::string remarkOnName(const std::string& name) {
    return name == "x" ? "" : " Here z is the input, read in that way.";
}

std::string whyNoneFits(const ShapedArray& input, const ShapedArray& output) {
    if (normOf(input.values) == 0) {
        return "The input is all zeros, which tells no transform from another.";
    }
    if (const Index count = countNotFinite(output.values); count > 0) {
        return fmt::format("{} of the output's {} values are infinite or NaN.", count, output.values.size());
    }
    if (normOf(output.values) == 0) {
        return "The output is all zeros, as if the transform was never executed.";
    }
    if (output.values.sameBits(input.values)) {
        return "The output is the input, untransformed.";
    }
    return fmt::format(
        "No transform of the input ({}) gives the output ({}), even with two changes such as a shift, another "
        "shape or padding. Name the case that you meant, to see where the output differs from it.",
        shapeText(input.shape), shapeText(output.shape));
}

/// The case says what shape a raw or flat array has.
ShapedArray shapedAs(const ShapedArray& array, const Shape& meant, bool complex) {
    const bool fits = array.values.size() == product(meant);
    // The real input of a complex transform has imaginary parts of zero.
    return {fits && complex ? withComplexity(array.values, true) : array.values.copy(), fits ? meant : array.shape,
            array.printingError};
}

std::optional<Diagnosis> searchForCause(const Case& c, const ShapedArray& given, const ShapedArray& written,
                                        ErrorModel model) {
    const Description meant = descriptionOf(c);
    const ShapedArray input = shapedAs(given, meant.geometry.in.extents, c.kind != Kind::r2c);
    const ShapedArray output = shapedAs(written, meant.out.extents, false);
    if (std::max(input.shape.size(), output.shape.size()) > mostSearchedAxes || countNotFinite(input.values) > 0) {
        return std::nullopt;
    }
    Diagnosis diagnosis;
    for (const Fit& fit : searchTransforms(input, output, model, meant)) {
        const std::vector<Twist> twists = twistsOf(fit.description, input, output, meant);
        const auto mistake = std::find_if(twists.begin(), twists.end(), [](const Twist& t) { return !t.id.empty(); });
        if (mistake == twists.end()) {
            continue;
        }
        if (diagnosis.cause.empty()) {
            diagnosis.cause = mistake->id;
            const std::string x = nameOfInput(fit.description.geometry.in, input);
            diagnosis.explanation =
                fmt::format("{} In NumPy's words, the output is {}.{}", storyOf(twists, fit.description.geometry),
                            inNumPy(fit.description, x), remarkOnName(x));
            Strings fixes;
            for (const Twist& twist : twists) {
                if (!twist.fix.empty() && !contains(fixes, twist.fix)) {
                    fixes.push_back(twist.fix);
                }
            }
            diagnosis.fix = join(fixes, " ");
        } else if (mistake->id != diagnosis.cause && !contains(diagnosis.otherCauses, mistake->id)) {
            diagnosis.otherCauses.push_back(mistake->id);
        }
    }
    return diagnosis.cause.empty() ? std::nullopt : std::optional(diagnosis);
}

Diagnosis diagnoseWithin(const Case& c, const ShapedArray& input, const ShapedArray& output, ErrorModel model,
                         double limit) {
    Diagnosis known;
    try {
        known = diagnose(c, input.values, output.values, limit);
    } catch (const BadInput&) {
        // Another transform may well give another size.
        if (auto found = searchForCause(c, input, output, model)) {
            return *found;
        }
        throw;
    }
    auto found = known.correct || !known.cause.empty() ? std::nullopt : searchForCause(c, input, output, model);
    if (found) {
        found->error = known.error;
    }
    return found.value_or(known);
}

} // namespace

Identification identifyTransform(const ShapedArray& input, const ShapedArray& output, ErrorModel model) {
    if (const auto axes = std::max(input.shape.size(), output.shape.size()); axes > mostSearchedAxes) {
        throw BadInput(fmt::format("an array has {} axes: expected at most {}", axes, mostSearchedAxes));
    }
    if (const std::string spoiled = notFiniteInputText(input.values, input.shape); !spoiled.empty()) {
        return {{}, spoiled, "input-not-finite"};
    }
    std::vector<Fit> fits;
    if (input.printingError + output.printingError > 0) {
        // Short numbers such as 0.5 may well be exact, and then tell more.
        fits = searchTransforms({input.values.copy(), input.shape}, {output.values.copy(), output.shape}, model);
    }
    Identification identification;
    for (const Fit& fit : fits.empty() ? searchTransforms(input, output, model) : fits) {
        const Description& found = fit.description;
        const std::string x = nameOfInput(found.geometry.in, input);
        const std::string story = storyOf(twistsOf(found, input, output), found.geometry);
        identification.transforms.push_back({trimmed(transformSentence(found) + " " + story) + remarkOnName(x),
                                             inNumPy(found, x), inMatlab(found, x), inCufft(found, fit.precision),
                                             fit.error, fit.limit});
    }
    identification.explanation =
        identification.transforms.empty() ? whyNoneFits(input, output) : identification.transforms[0].explanation;
    return identification;
}

std::string identificationText(const Identification& identification) {
    if (identification.transforms.empty()) {
        return "NO TRANSFORM FITS\n" + wrapped(identification.explanation, "  ") + "\n";
    }
    const FoundTransform& first = identification.transforms.front();
    std::string text = fmt::format(
        "A TRANSFORM FITS: relative L2 error {:.2e}, limit {:.2e}\n{}\n  NumPy:  y = {}\n  MATLAB: {}\n  cuFFT:  {}\n",
        first.error, first.limit, wrapped(first.explanation, "  "), first.numPy, first.matlab, first.cufft);
    for (std::size_t i = 1; i < identification.transforms.size(); ++i) {
        const FoundTransform& other = identification.transforms[i];
        text += fmt::format("  Also fits: {}\n{}\n", other.numPy, wrapped(other.explanation, "    "));
    }
    return text;
}

LimitedDiagnosis diagnoseOrSearch(const Case& c, const ShapedArray& input, const ShapedArray& output,
                                  ErrorModel model) {
    constexpr double widestPrinting = 0.05;
    const double rounding = limitOnAnyData(model, c);
    // A real transform's half spectrum may have only half the squares.
    const double printing = std::sqrt(2.0) * input.printingError + output.printingError;
    LimitedDiagnosis judged{diagnoseWithin(c, input, output, model, rounding + printing), rounding + printing};
    if (!judged.diagnosis.correct || printing == 0) {
        return judged;
    }
    if (judged.diagnosis.error <= rounding) {
        return {judged.diagnosis, rounding};
    }
    if (printing > widestPrinting) {
        throw BadInput(
            fmt::format("the numbers have too few digits to tell: printing may have changed them by {:.0f}%, "
                        "so print more digits",
                        100 * printing));
    }
    judged.diagnosis.explanation =
        join(split(judged.diagnosis.explanation, "to rounding error"), "to the digits that were printed");
    return judged;
}

} // namespace fftcheck::diagnosis
