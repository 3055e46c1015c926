#include "diagnosis/diagnosis_json.hpp"

#include "core/results/json.hpp"

#include <nlohmann/json.hpp>

namespace fftcheck::diagnosis {

std::string diagnosisToJson(const Diagnosis& diagnosis, double limit) {
    const auto textOrNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    const Json json{{"correct", diagnosis.correct},
                    {"cause", textOrNull(diagnosis.cause)},
                    {"other_causes", diagnosis.otherCauses},
                    {"error", diagnosis.error ? Json(*diagnosis.error) : Json()},
                    {"limit", limit},
                    {"explanation", diagnosis.explanation},
                    {"fix", textOrNull(diagnosis.fix)}};
    return jsonText(json, 2);
}

} // namespace fftcheck::diagnosis
