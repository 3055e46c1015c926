
#include "backends/interface/built_in.hpp"
#include "diagnosis/diagnosis_json.hpp"
#include "diagnosis/files/data_file.hpp"
#include "diagnosis/users_data.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/cli/settings.hpp"

namespace fftcheck::cli {
namespace {

ErrorModel errorModelOf(const Strings& backends) {
    const std::string name = backends.empty() ? "cufft" : backends.back();
    if (backends::isPlugin(name)) {
        throw BadInput(
            fmt::format("unknown backend '{}': expected {}", name, alternatives(namesIn(backends::builtInBackends()))));
    }
    return backends::descriptorOf(name).errorModel;
}

struct Files {
    diagnosis::ShapedArray input;
    diagnosis::ShapedArray output;
};

Files readFiles(const std::string& input, const std::string& output, const std::optional<Case>& c) {
    if (input == "-" && output == "-") {
        throw BadInput("both arrays are '-': expected at most one on standard input");
    }
    Files files{diagnosis::readDataFile(input, c ? std::optional(inputLayout(*c)) : std::nullopt)};
    diagnosis::requireSquarableValues(files.input.values, "'" + input + "'");
    files.output = diagnosis::readDataFile(output, c ? std::optional(outputLayout(*c)) : std::nullopt);
    return files;
}

ExitStatus identify(const std::string& input, const std::string& output, const Arguments& arguments) {
    const Files files = readFiles(input, output, std::nullopt);
    const auto found = diagnosis::identifyTransform(files.input, files.output, errorModelOf(arguments.backends));
    printText(arguments.json ? diagnosis::identificationToJson(found) + "\n" : diagnosis::identificationText(found));
    return found.transforms.empty() ? ExitStatus::doesNotConform : ExitStatus::conforms;
}

ExitStatus judgeAgainstCase(const Arguments& arguments) {
    const Case c = onlyCaseOf(arguments);
    const ErrorModel model = errorModelOf(arguments.backends);
    diagnosis::limitOnAnyData(model, c); // This refuses a case that is no transform, before any file is read.
    const Files files = readFiles(arguments.input, arguments.output, c);
    diagnosis::LimitedDiagnosis judged;
    try {
        judged = diagnosis::diagnoseOrSearch(c, files.input, files.output, model);
    } catch (const BadInput& error) {
        throw BadInput(
            fmt::format("with --input '{}' and --output '{}': {}", arguments.input, arguments.output, error.what()));
    }
    const auto& [diagnosis, limit] = judged;
    printText(arguments.json ? diagnosis::diagnosisToJson(diagnosis, limit) + "\n"
                             : diagnosis::diagnosisText(diagnosis, limit));
    return diagnosis.correct ? ExitStatus::conforms : ExitStatus::doesNotConform;
}

} // namespace

ExitStatus diagnoseCommand(const Arguments& arguments) {
    const bool namesFiles = !arguments.input.empty() && !arguments.output.empty();
    if (namesFiles) {
        return arguments.operands.empty() ? identify(arguments.input, arguments.output, arguments)
                                          : judgeAgainstCase(arguments);
    }
    if (arguments.operands.size() != 2 || !arguments.input.empty() || !arguments.output.empty()) {
        throw BadInput("expected two files, as in 'diagnose X Y', or a case with both --input X and --output Y");
    }
    return identify(arguments.operands[0], arguments.operands[1], arguments);
}

} // namespace fftcheck::cli
