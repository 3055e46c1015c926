#include "diagnosis/exhibit.hpp"

#include "core/case/case_text.hpp"
#include "diagnosis/evidence.hpp"
#include "diagnosis/search/dialects.hpp"
#include "diagnosis/search/nearest.hpp"

namespace fftcheck::diagnosis {
namespace {

std::optional<Exhibit> exhibitOfCase(const Case& c, double limit, const ShapedArray& input, const ShapedArray& output) {
    std::optional<Exhibit> closest;
    double least = 0;
    for (const Reading& in : possibleReadings(c, Role::input, input.values, limit)) {
        for (const Reading& out : possibleReadings(c, Role::output, output.values, limit)) {
            const Evidence e(c, in, out, limit);
            if (e.deviation && (!closest || e.deviation->relativeL2() < least)) {
                least = e.deviation->relativeL2();
                const long double gain = gainOf(c);
                closest = {
                    fmt::format("The expected output is FFTW's result for \"{}\".", caseText(c)),
                    descriptionOf(c).out.extents, out.values->copy(),
                    Array::generate(e.right.element(), e.right.size(), [&](Index i) { return e.right[i] * gain; }),
                    limit};
            }
        }
    }
    return closest;
}

Exhibit exhibitOf(const Pair& pair, const Description& description, const char* which) {
    Fitter fitter(pair, description.geometry, description.out);
    const Finish& finish = description.finish;
    const Element element{Precision::f64, description.geometry.kind != Kind::c2r && finish.kept == Kept::all};
    const Index count = product(description.out.extents);
    Exhibit exhibit{
        fmt::format("The expected output is {}, which is {}.{}",
                    inNumPy(description, nameOfInput(description.geometry.in, pair.input)), which,
                    finish.kept > Kept::magnitude ? " Both are shown, and were compared, as magnitudes." : ""),
        description.out.extents, Array(element, count), Array(element, count), fitter.limitFor(finish)};
    fitter.writeSideBySide(finish, exhibit.output, exhibit.expected);
    return exhibit;
}

} // namespace

std::optional<Exhibit> exhibitFor(const Question& question, const Answer& answer, const ShapedArray& input,
                                  const ShapedArray& output) {
    if (const auto* c = std::get_if<Case>(&question.meant)) {
        return exhibitOfCase(*c, *answer.limit, input, output);
    }
    const Pair pair(input, output, question.model);
    std::optional<Exhibit> exhibit;
    if (const auto* call = std::get_if<NumPyCall>(&question.meant)) {
        if (const Description meant = descriptionOf(*call, input, output); meant.out.extents == output.shape) {
            exhibit = exhibitOf(pair, meant, "the transform that you named");
        }
    } else if (answer.correct) {
        exhibit = exhibitOf(pair, answer.transforms[0].description, "the transform that fits");
    } else if (answer.nearest) {
        exhibit = exhibitOf(pair, *answer.nearest, "the nearest transform");
    } else if (const auto usual = usualTransform(pair)) {
        exhibit = exhibitOf(pair, *usual, "only the usual transform for arrays of these shapes");
    }
    if (exhibit && answer.limit) {
        exhibit->limit = *answer.limit;
    }
    return exhibit;
}

} // namespace fftcheck::diagnosis
