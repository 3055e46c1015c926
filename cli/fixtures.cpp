#include "cli/commands.hpp"
#include "cli/reported_run.hpp"
#include "cli/settings.hpp"
#include "reports/terminal.hpp"

namespace fftcheck {

ExitStatus fixturesCommand(const Arguments& arguments) {
    const RunOptions options = fixtureOptions(arguments);
    const bool named = !arguments.operands.empty();
    const auto body = [&](const Report& report) {
        std::string stories;
        for (const Fixture& f : options.fixtures) {
            if (named && std::count(options.fixturesToRun.begin(), options.fixturesToRun.end(), f.id) > 0) {
                stories += fmt::format("\n{} ({})\n{}\n{}\n", f.id, f.source, wrapped(f.story, "  "),
                                       wrapped("Fix: " + f.fix, "  "));
            }
        }
        return stories + "\n" + fixturesText(report, named);
    };
    return runAndReport(arguments, options, body).verdict.status;
}

} // namespace fftcheck
