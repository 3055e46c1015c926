#include "runner/merge.hpp"

#include "cli/commands.hpp"
#include "cli/settings.hpp"
#include "reports/folder.hpp"
#include "reports/terminal.hpp"

namespace fftcheck {

ExitStatus mergeCommand(const Arguments& arguments) {
    std::vector<std::pair<std::string, Report>> shards;
    for (const auto& folder : arguments.operands) {
        shards.emplace_back(folder, readReport(folder));
        if (std::error_code absent; std::filesystem::equivalent(folder, arguments.out, absent)) {
            throw BadInput(fmt::format("--out '{}' is one of the shards: expected another folder", arguments.out));
        }
    }
    const Report merged = mergeShards(std::move(shards));
    requireWritableFolder(arguments.out, "--out");
    writeReportFiles(merged, arguments.out);
    fmt::print("{}\n{}", countsText(merged), findingsText(merged));
    return merged.verdict.status;
}

} // namespace fftcheck
