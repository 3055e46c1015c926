#include "diagnosis/diagnosis_json.hpp"

#include "core/results/json.hpp"

#include <nlohmann/json.hpp>

namespace fftcheck::diagnosis {
namespace {

Json jsonOf(const Diagnosis& diagnosis, const Json& limit) {
    const auto textOrNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    return {{"correct", diagnosis.correct},
            {"cause", textOrNull(diagnosis.cause)},
            {"other_causes", diagnosis.otherCauses},
            {"error", diagnosis.error ? Json(*diagnosis.error) : Json()},
            {"limit", limit},
            {"explanation", diagnosis.explanation},
            {"fix", textOrNull(diagnosis.fix)}};
}

} // namespace

std::string diagnosisToJson(const Diagnosis& diagnosis, double limit) { return jsonText(jsonOf(diagnosis, limit), 2); }

std::string identificationToJson(const Identification& identification) {
    const auto& transforms = identification.transforms;
    const bool found = !transforms.empty();
    Json json = jsonOf({found,
                        found ? std::optional(transforms[0].error) : std::nullopt,
                        identification.cause,
                        {},
                        identification.explanation},
                       found ? Json(transforms[0].limit) : Json());
    json["transforms"] = Json::array();
    for (const FoundTransform& one : transforms) {
        json["transforms"].push_back({{"explanation", one.explanation},
                                      {"numpy", one.numPy},
                                      {"matlab", one.matlab},
                                      {"cufft", one.cufft},
                                      {"error", one.error}});
    }
    return jsonText(json, 2);
}

} // namespace fftcheck::diagnosis
