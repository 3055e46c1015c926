#pragma once

#include "diagnosis/answer.hpp"

namespace fftcheck::diagnosis {

std::string answerToJson(const Answer& answer);

} // namespace fftcheck::diagnosis
