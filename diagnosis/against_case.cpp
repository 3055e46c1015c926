#include "diagnosis/against_case.hpp"

#include "diagnosis/arrays.hpp"
#include "diagnosis/search/cause.hpp"
#include "diagnosis/users_data.hpp"

namespace fftcheck::diagnosis {
namespace {

/// The case says what shape a raw or flat array has.
ShapedArray shapedAs(const ShapedArray& array, const Shape& meant, bool complex) {
    const bool fits = array.values.size() == product(meant);
    // The real input of a complex transform has imaginary parts of zero.
    return {fits && complex ? withComplexity(array.values, true) : array.values.copy(), fits ? meant : array.shape,
            array.origin, array.uncertainty};
}

Diagnosis diagnoseOrSearch(const Case& c, const ShapedArray& input, const ShapedArray& output, ErrorModel model) {
    const auto search = [&] {
        const Description meant = descriptionOf(c);
        return searchForCause(meant, shapedAs(input, meant.geometry.in.extents, c.kind != Kind::r2c),
                              shapedAs(output, meant.out.extents, false), model);
    };
    Diagnosis known;
    try {
        known = diagnose(c, input.values, output.values, limitOnAnyData(model, c), uncertaintyOf(input, output));
    } catch (const BadInput&) {
        // Another transform may well give another size.
        if (auto found = search()) {
            return *found;
        }
        throw;
    }
    auto found = known.correct || !known.cause.empty() ? std::nullopt : search();
    if (found) {
        found->error = known.error;
    }
    return found.value_or(known);
}

} // namespace

double uncertaintyOf(const ShapedArray& input, const ShapedArray& output) {
    // A real transform's half spectrum may have only half the squares.
    return std::sqrt(2.0) * input.uncertainty + output.uncertainty;
}

Answer qualified(Diagnosis diagnosis, const Case& c, const ShapedArray& input, const ShapedArray& output,
                 ErrorModel model) {
    constexpr double widestUncertainty = 0.05;
    const double rounding = limitOnAnyData(model, c);
    const double limit = rounding + uncertaintyOf(input, output);
    const ShapedArray& coarser = input.uncertainty > output.uncertainty ? input : output;
    // An image's levels and short numbers such as 0.5 may well be exact, and so may numbers with all their digits.
    const bool mayBeExact =
        coarser.origin != Origin::printed || limit - rounding > widestUncertainty || limit < 1.5 * rounding;
    if (!diagnosis.correct || (mayBeExact && diagnosis.error <= rounding)) {
        const double applied = diagnosis.correct ? rounding : limit;
        return {std::move(diagnosis), applied};
    }
    if (limit - rounding > widestUncertainty) {
        throw BadInput(
            fmt::format("the numbers have too few digits to tell: {} may have changed them by {:.0f}%, so {}",
                        coarser.isImage() ? "rounding to the image's levels" : "printing", 100 * (limit - rounding),
                        coarser.isImage() ? "save the array itself" : "print more digits"));
    }
    diagnosis.explanation.replace(0, rightToRounding.size(),
                                  fmt::format("The output is right to {}.", coarsenessOf(input, output)));
    return {std::move(diagnosis), limit};
}

Answer judgeAgainstCase(const Case& c, const ShapedArray& input, const ShapedArray& output, ErrorModel model) {
    return qualified(diagnoseOrSearch(c, input, output, model), c, input, output, model);
}

} // namespace fftcheck::diagnosis
