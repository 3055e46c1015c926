#pragma once

#include "core/support/text.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace fftcheck {

/// A scratch folder is temporary, and is removed with this object.
class Scratch {
public:
    Scratch() {
        std::string pattern = std::filesystem::temp_directory_path() / "fftcheck-test-XXXXXX";
        _path = mkdtemp(pattern.data());
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(_path, ignored);
    }

    const std::filesystem::path& path() const { return _path; }
    std::string write(const std::string& name, std::string_view content) const {
        std::filesystem::create_directories((_path / name).parent_path());
        std::ofstream(_path / name, std::ios::binary) << content;
        return _path / name;
    }

private:
    std::filesystem::path _path;
};

/// Returns the message of the BadInput that `call` throws, or empty text if it throws none.
template <class Call> std::string complaintOf(const Call& call) {
    try {
        call();
    } catch (const BadInput& error) {
        return error.what();
    }
    return "";
}

} // namespace fftcheck

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, std::string(text))
