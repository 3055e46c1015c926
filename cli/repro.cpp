#include "cli/commands.hpp"
#include "cli/settings.hpp"
#include "core/text_file.hpp"
#include "reports/reproducer/reproducer.hpp"

#include <ostream>

namespace fftcheck {

ExitStatus reproCommand(const Arguments& arguments) {
    const Case c = onlyCaseOf(arguments);
    const std::string backend = arguments.backends.empty() ? "cufft" : arguments.backends.back();
    if (const auto why = whyNoReproducer(c, backend); !why.empty()) {
        throw BadInput(why);
    }
    if (!arguments.only.empty() && arguments.only != Strings{"accuracy"} &&
        arguments.only != Strings{"batch-independence"}) {
        throw BadInput(
            fmt::format("bad --only '{}': expected accuracy or batch-independence", join(arguments.only, " ")));
    }
    const Reproducer made = makeReproducer(c, backend, arguments.only == Strings{"batch-independence"});
    if (arguments.out.empty()) {
        fmt::print("{}", made.source);
        return ExitStatus::conforms;
    }
    requireWritableFolder(arguments.out, "--out");
    const auto file = std::filesystem::path(arguments.out) / ("repro" + made.extension);
    writeWholeFile(file, [&](std::ostream& out) { out << made.source; });
    fmt::print("{}\n", file.string());
    return ExitStatus::conforms;
}

} // namespace fftcheck
