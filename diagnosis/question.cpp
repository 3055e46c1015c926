#include "diagnosis/question.hpp"

#include "diagnosis/against_case.hpp"
#include "diagnosis/identification.hpp"
#include "diagnosis/images.hpp"

namespace fftcheck::diagnosis {
namespace {

Answer answerForArrays(const Question& question, const ShapedArray& input, const ShapedArray& output) {
    if (const auto* c = std::get_if<Case>(&question.meant)) {
        return judgeAgainstCase(*c, input, output, question.model);
    }
    const auto* call = std::get_if<NumPyCall>(&question.meant);
    return call != nullptr ? judgeAgainstAxes(*call, input, output, question.model)
                           : identifyTransform(input, output, question.model);
}

bool saysMore(const Answer& a, const Answer& b) {
    const auto rank = [](const Answer& answer) {
        return std::tuple(!answer.correct, answer.cause.empty(), answer.error.value_or(HUGE_VAL));
    };
    return rank(a) < rank(b);
}

Answer answerForImage(const Question& question, ShapedArray& input, const ShapedArray& output) {
    const ShapedArray image = std::move(input);
    std::optional<Answer> best;
    std::string complaint;
    for (const ImageLoading& loading : loadingsOf(image, output.values)) {
        try {
            ShapedArray array = loaded(image, loading);
            if (Answer answer = answerForArrays(question, array, output); !best || saysMore(answer, *best)) {
                answer.remark = sentences({fmt::format("The image was read {}.", loading.manner), answer.remark});
                best = std::move(answer);
                input = std::move(array);
            }
        } catch (const BadInput& error) {
            complaint = complaint.empty() ? error.what() : complaint;
        }
        if (best && best->correct) {
            break;
        }
    }
    if (!best) {
        throw BadInput(complaint);
    }
    return *best;
}

} // namespace

Answer answerTo(const Question& question, ShapedArray& input, const ShapedArray& output) {
    Answer answer =
        input.isImage() ? answerForImage(question, input, output) : answerForArrays(question, input, output);
    if (output.isImage() && !answer.correct && answer.cause.empty()) {
        answer.explanation +=
            " A spectrum that is saved as an image has usually been stretched and clipped, so give the array itself.";
    }
    return answer;
}

} // namespace fftcheck::diagnosis
