#pragma once

#include "core/result.hpp"
#include "runner/descriptor.hpp"

#include <filesystem>
#include <fstream>
#include <unordered_map>

namespace fftcheck {

/// journal.jsonl: each result as a line of JSON, written as it arrives, so that a killed run loses nothing.
/// It also locks the report folder against another run.
class Journal {
public:
    /// Thrown while another run is writing to the folder.
    struct InUse : BadInput {
        using BadInput::BadInput;
    };

    /// Starts afresh, unless `resume`.
    Journal(const std::filesystem::path& folder, bool resume);

    /// Notes something that every result depends on. Throws BadInput if the run being resumed had another value.
    void pin(const std::string& what, const std::string& value);
    void append(const Result& result);
    /// What the run being resumed found; empty if that is still to do.
    std::optional<Result> earlier(std::uint64_t key);

private:
    /// Returns the length of the part that is whole.
    std::size_t readBack();
    void appendLine(std::string line);

    std::string _path;
    Descriptor _file;
    std::map<std::string, std::string> _pins;
    /// Where each earlier result's line starts.
    std::unordered_map<std::uint64_t, std::streamoff> _earlier;
    std::ifstream _reader;
};

} // namespace fftcheck
