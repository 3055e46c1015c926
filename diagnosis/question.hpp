#pragma once

#include "diagnosis/against_axes.hpp"

#include <variant>

namespace fftcheck::diagnosis {

/// A question is what a user asks of two arrays.
struct Question {
    /// With nothing meant, it asks which transform takes one to the other.
    std::variant<std::monostate, Case, NumPyCall> meant;
    ErrorModel model = ErrorModel::cufft;
};

/// Answers the question. An input that is an image is tried in each way that programs load one, and is replaced by
/// the array that the answer is about. It throws BadInput if the arrays cannot be what the question takes them for.
Answer answerTo(const Question& question, ShapedArray& input, const ShapedArray& output);

} // namespace fftcheck::diagnosis
