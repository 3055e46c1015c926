#pragma once

#include "core/result.hpp"
#include "runner/descriptor.hpp"

#include <filesystem>

namespace fftcheck {

/// journal.jsonl: each result as a line of JSON, written as it arrives, so that a killed run loses nothing.
/// It also locks the report folder against another run.
class Journal {
public:
    /// Thrown while another run is writing to the folder.
    struct InUse : BadInput {
        using BadInput::BadInput;
    };

    explicit Journal(const std::filesystem::path& folder);
    void append(const Result& result);

private:
    std::string _path;
    Descriptor _file;
};

} // namespace fftcheck
