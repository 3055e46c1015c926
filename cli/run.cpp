#include "cli/commands.hpp"
#include "cli/reported_run.hpp"
#include "cli/settings.hpp"
#include "reports/terminal.hpp"

namespace fftcheck {

ExitStatus runCommand(const Arguments& arguments) {
    return runAndReport(arguments, tierOptions(arguments), countsText).verdict.status;
}

} // namespace fftcheck
