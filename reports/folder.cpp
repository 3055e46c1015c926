#include "reports/folder.hpp"

#include "core/case/case_text.hpp"
#include "core/case/sequence.hpp"
#include "core/support/text_file.hpp"
#include "fixtures/checks.hpp"
#include "reports/formats/html.hpp"
#include "reports/formats/json_report.hpp"
#include "reports/formats/junit.hpp"
#include "reports/reproducer/reproducer.hpp"
#include "reports/tally.hpp"

#include <ostream>

namespace fftcheck::reports {
namespace {

const std::vector<std::pair<const char*, void (*)(const Report&, std::ostream&)>> formats{
    {"report.json", writeJsonReport}, {"junit.xml", writeJunit}, {"report.html", writeHtml}};

constexpr std::size_t mostReproducers = 20;

std::filesystem::path reproducerFile(const std::filesystem::path& folder, std::size_t group,
                                     const std::string& extension) {
    return folder / fmt::format("repro-{}{}", group + 1, extension);
}

/// Writes the reproducers, and numbers them in the order in which the summary lists the failures.
void writeReproducers(const Report& report, const std::filesystem::path& folder) {
    const auto groups = groupFailures(report);
    for (std::size_t i = 0; i < std::min(groups.size(), mostReproducers); ++i) {
        const Result& result = groups[i].example();
        const Case smallest = parseCase(result.shrunk.empty() ? result.caseText : result.shrunk);
        const Case c = fixtures::checkOf(result).takesSequences ? asSequence(smallest) : smallest;
        // A reproducer looks only at what some checks do, so one for a failure of any other check would pass.
        const bool shows = std::any_of(groups[i].members.begin(), groups[i].members.end(), [](const Result* r) {
            return fixtures::checkOf(*r).reproduction != properties::Reproduction::none;
        });
        if ((shows || c.isSequence()) && result.recurrence != Recurrence::notRepeated &&
            whyNoReproducer(c, result.backend).empty()) {
            const Reproducer made = makeReproducer(c, result.backend, result.has(Symptom::crossTalk));
            writeWholeFile(reproducerFile(folder, i, made.extension), [&](std::ostream& out) { out << made.source; });
        }
    }
}

} // namespace

void writeReportFiles(const Report& report, const std::filesystem::path& folder) {
    removeReportFiles(folder);
    for (const auto& format : formats) {
        writeWholeFile(folder / format.first, [&](std::ostream& out) { format.second(report, out); });
    }
    writeReproducers(report, folder);
}

void removeReportFiles(const std::filesystem::path& folder) {
    for (const auto& format : formats) {
        std::filesystem::remove(folder / format.first);
    }
    for (std::size_t i = 0; i < mostReproducers; ++i) {
        std::filesystem::remove(reproducerFile(folder, i, ".cu"));
        std::filesystem::remove(reproducerFile(folder, i, ".cpp"));
    }
}

Report readReport(const std::filesystem::path& path) {
    const auto file = std::filesystem::is_directory(path) ? path / "report.json" : path;
    if (!std::filesystem::exists(file) && std::filesystem::exists(path / "journal.jsonl")) {
        throw BadInput(fmt::format("the run in '{}' did not finish: expected report.json, which --resume will write",
                                   path.string()));
    }
    return parseJsonReport(readTextFile(file), file.string());
}

} // namespace fftcheck::reports
