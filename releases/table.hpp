#pragma once

#include "core/support/text.hpp"

#include <filesystem>
#include <map>

namespace fftcheck::releases {

/// What one release did with one defect or one case.
struct Cell {
    enum class State { notRun, absent, present, failedOtherwise };

    /// The cases that showed it, those that did not, and the examples that failed in another way.
    Strings shown;
    Strings clean;
    Strings failed;
    /// For a case: the known defect that spoils it, or else the symptom.
    std::string why;

    State state() const;
};

struct ReleaseRow {
    std::string cufft;
    /// Where and when it was measured, by the names "gpu", "driver", "nvjitlink", "nvrtc" and "date".
    std::map<std::string, std::string> setUp;
    /// Why it could not be measured. It is empty if it was.
    std::string notMeasured;
    /// The exit status of each run that was made on it, by "fixtures", "cases" or a tier's name.
    std::map<std::string, int> runs;
    /// By the column's name.
    std::map<std::string, Cell> cells;

    Cell::State stateOf(const std::string& column) const;
};

/// Releases of cuFFT against defects, by their fixtures' ids, or against cases.
struct ReleaseTable {
    Strings columns;
    /// The oldest comes first.
    std::vector<ReleaseRow> rows;

    /// Null if the table has no row of that version.
    const ReleaseRow* find(const std::string& cufft) const;
    /// Adds a row. Where the table has that release from the same model of GPU, what the new row did not run is kept.
    void update(ReleaseRow row);
    /// The same for every row of another table, whose columns are added too.
    void update(const ReleaseTable& other);
    /// "NVIDIA H100 80GB HBM3", or several with "and" between them.
    std::string gpus() const;
};

/// The first measured release that has it, and the first that does not after the last that does. Either may be null.
struct Span {
    const ReleaseRow* firstBad = nullptr;
    const ReleaseRow* firstFixed = nullptr;
    /// Whether a release before the first bad one was measured, and is without it.
    bool beganLater = false;
};
Span spanOf(const ReleaseTable& table, const std::string& column);

std::string tableToJson(const ReleaseTable& table);
/// Throws BadInput if the file is missing, damaged or of a newer schema.
ReleaseTable readReleaseTable(const std::filesystem::path& file);

} // namespace fftcheck::releases
