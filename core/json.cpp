#include "core/json.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace fftcheck {
namespace {

/// The members that are left out when empty.
template <class R, class Visitor> void forEachOptionalMember(R& result, const Visitor& visit) {
    visit("note", result.note);
    visit("shrunk", result.shrunk);
    visit("cause", result.cause);
    visit("fixture", result.fixture);
    visit("example_of", result.exampleOf);
    visit("layer", result.layer);
    visit("involved", result.involved);
    visit("figures", result.figures);
    visit("steps", result.steps);
    visit("digest", result.digest);
}

} // namespace

std::string resultToJson(const Result& result) {
    Json json{{"backend", result.backend},
              {"property", result.property},
              {"case", result.caseText},
              {"status", nameOf(result.status)}};
    if (result.error && result.limit) {
        json["error"] = *result.error; // JSON has no infinity, and writes null
        json["limit"] = *result.limit;
    }
    json["message"] = result.message();
    if (result.refused) {
        json["refused"] = true;
    }
    for (const Finding& finding : result.findings) {
        json["findings"].push_back({{"symptom", nameOf(finding.symptom)}, {"message", finding.message}});
    }
    forEachOptionalMember(result, [&](const char* key, const auto& member) {
        if (!member.empty()) {
            json[key] = member;
        }
    });
    return jsonText(json);
}

Result resultFromJson(const std::string& line) {
    const Json json = Json::parse(line);
    Result result;
    json.at("backend").get_to(result.backend);
    json.at("property").get_to(result.property);
    json.at("case").get_to(result.caseText);
    result.status = parseNamed<Status>(json.at("status").get<std::string>(), "status");
    result.refused = json.value("refused", false);
    if (json.contains("error")) {
        result.error = json["error"].is_null() ? HUGE_VAL : json["error"].get<double>();
        result.limit = json.at("limit").get<double>();
    }
    for (const Json& finding : json.value("findings", Json::array())) {
        result.findings.push_back({parseNamed<Symptom>(finding.at("symptom").get<std::string>(), "symptom"),
                                   finding.at("message").get<std::string>()});
    }
    forEachOptionalMember(result, [&](const char* key, auto& member) {
        if (json.contains(key)) {
            json[key].get_to(member);
        }
    });
    return result;
}

Json factsToJson(const Facts& facts) {
    Json json = Json::object();
    for (const auto& fact : facts) {
        std::visit([&](const auto& value) { json[fact.first] = value; }, fact.second);
    }
    return json;
}

Facts factsFromJson(const Json& json) {
    Facts facts;
    for (const auto& item : json.items()) {
        const Json& value = item.value();
        facts[item.key()] = value.is_string() ? Fact(value.get<std::string>()) : Fact(value.get<std::int64_t>());
    }
    return facts;
}

std::string jsonText(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace fftcheck
