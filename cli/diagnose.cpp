#include "diagnosis/diagnose.hpp"
#include "cli/commands.hpp"
#include "cli/settings.hpp"
#include "core/backend_names.hpp"
#include "diagnosis/data_file.hpp"
#include "diagnosis/diagnosis_json.hpp"

namespace fftcheck {
namespace {

ErrorModel errorModelOf(const Strings& backends) {
    const auto backend = parseNamed<BuiltInBackend>(backends.empty() ? "cufft" : backends.back(), "backend");
    if (backend == BuiltInBackend::fftw) {
        return ErrorModel::fftw;
    }
    return backend == BuiltInBackend::opencvCpu ? ErrorModel::opencvCpu : ErrorModel::cufft;
}

/// Errors are summed as squares in double, which has no room for the squares of every f64.
void requireModestValues(const Array& input, const std::string& file) {
    long double peak = 0;
    for (Index i = 0; input.element().precision >= Precision::f64 && i < input.size(); ++i) {
        peak = std::max({peak, std::abs(input[i].real()), std::abs(input[i].imag())});
    }
    if (std::isfinite(peak) && peak != 0 && (peak < 1e-120L || peak > 1e120L)) {
        throw BadInput(fmt::format("the values in '{}' reach {:.1e}: expected 1e-120 to 1e120, so scale both files",
                                   file, static_cast<double>(peak)));
    }
}

std::string diagnosisText(const Diagnosis& diagnosis, double limit) {
    std::string text = diagnosis.correct ? "RIGHT" : "WRONG";
    text += diagnosis.error ? fmt::format(": relative L2 error {:.2e}, limit {:.2e}\n", *diagnosis.error, limit) : "\n";
    const auto add = [&](const char* label, const std::string& value) {
        text += value.empty() ? "" : wrapped(label + value, "  ") + "\n";
    };
    add("Cause: ", diagnosis.cause);
    add("", diagnosis.explanation);
    add("Fix: ", diagnosis.fix);
    add("Also fits: ", join(diagnosis.otherCauses, ", "));
    return text;
}

} // namespace

ExitStatus diagnoseCommand(const Arguments& arguments) {
    const Case c = onlyCaseOf(arguments);
    if (!c.isTransform()) {
        throw BadInput(fmt::format("cannot diagnose '{}': expected c2c, r2c or c2r", nameOf(c.kind)));
    }
    // A user's data may be anything, so the limit is the one for the hardest class of input.
    Case hardest = c;
    hardest.input = Input::constant;
    const double limit = errorLimit(errorModelOf(arguments.backends), hardest);
    const Array input = readDataFile(arguments.input, inputLayout(c));
    requireModestValues(input, arguments.input);
    const Array output = readDataFile(arguments.output, outputLayout(c));
    Diagnosis diagnosis;
    try {
        diagnosis = diagnose(c, input, output, limit);
    } catch (const BadInput& error) {
        throw BadInput(
            fmt::format("with --input '{}' and --output '{}': {}", arguments.input, arguments.output, error.what()));
    }
    fmt::print("{}", arguments.json ? diagnosisToJson(diagnosis, limit) + "\n" : diagnosisText(diagnosis, limit));
    return diagnosis.correct ? ExitStatus::conforms : ExitStatus::doesNotConform;
}

} // namespace fftcheck
