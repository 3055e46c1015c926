#include "runner/journal/merge.hpp"

#include "frontends/cli/commands.hpp"
#include "frontends/cli/settings.hpp"
#include "reports/folder.hpp"
#include "reports/formats/terminal.hpp"
#include "runner/journal/journal.hpp"

namespace fftcheck::cli {
namespace {

/// The shards are judged by the folders of fixtures that they were run with, as those are today, unless others are
/// given.
runner::RunOptions judgingOptions(Arguments arguments, const Report& shard) {
    if (!arguments.fixtures.empty()) {
        return sharedOptions(arguments);
    }
    const Strings options = shellWords(shard.repeatOptions);
    for (std::size_t i = 1; i < options.size(); ++i) {
        if (options[i - 1] == "--fixtures") {
            arguments.fixtures.push_back(options[i]);
            if (options[i] != "none" && !std::filesystem::is_directory(options[i])) {
                throw BadInput(fmt::format("the shards were run with --fixtures '{}', which is not here: expected "
                                           "--fixtures with that folder, so that their results can be judged again",
                                           options[i]));
            }
        }
    }
    return sharedOptions(arguments);
}

} // namespace

ExitStatus mergeCommand(const Arguments& arguments) {
    std::vector<std::pair<std::string, Report>> shards;
    for (const auto& folder : arguments.operands) {
        shards.emplace_back(folder, reports::readReport(folder));
        if (std::error_code absent; std::filesystem::equivalent(folder, arguments.out, absent)) {
            throw BadInput(fmt::format("--out '{}' is one of the shards: expected another folder", arguments.out));
        }
    }
    const runner::RunOptions options = judgingOptions(arguments, shards.front().second);
    const Report merged = runner::mergeShards(std::move(shards), options);
    ensureWritableFolder(arguments.out, "--out");
    std::optional<runner::FolderLock> lock;
    if (std::filesystem::exists(runner::FolderLock::journalIn(arguments.out))) {
        lock.emplace(arguments.out);
    }
    reports::writeReportFiles(merged, arguments.out);
    printText(reports::summaryText(merged, reports::countsText(merged), arguments.verbose));
    return merged.verdict.status;
}

} // namespace fftcheck::cli
