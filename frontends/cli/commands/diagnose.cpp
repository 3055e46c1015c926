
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

} // namespace

ExitStatus diagnoseCommand(const Arguments& arguments) {
    const Case c = onlyCaseOf(arguments);
    const double limit = diagnosis::limitOnAnyData(errorModelOf(arguments.backends), c);

    const Array input = diagnosis::readDataFile(arguments.input, inputLayout(c));
    diagnosis::requireSquarableValues(input, "'" + arguments.input + "'");
    const Array output = diagnosis::readDataFile(arguments.output, outputLayout(c));
    diagnosis::Diagnosis diagnosis;
    try {
        diagnosis = diagnosis::diagnose(c, input, output, limit);
    } catch (const BadInput& error) {
        throw BadInput(
            fmt::format("with --input '{}' and --output '{}': {}", arguments.input, arguments.output, error.what()));
    }
    printText(arguments.json ? diagnosis::diagnosisToJson(diagnosis, limit) + "\n"
                             : diagnosis::diagnosisText(diagnosis, limit));
    return diagnosis.correct ? ExitStatus::conforms : ExitStatus::doesNotConform;
}

} // namespace fftcheck::cli
