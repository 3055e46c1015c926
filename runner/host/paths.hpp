#pragma once

#include <filesystem>

namespace fftcheck::runner {

/// The worker and the backends' modules, found relative to the running program.
std::filesystem::path moduleFolder();
std::filesystem::path builtInFixturesFolder();
/// The table of cuFFT's releases that ships with fftcheck.
std::filesystem::path builtInReleaseTable();
/// FFTCHECK_CACHE_DIR, else XDG's folder, else a temporary one; made if it is missing.
std::filesystem::path cacheFolder();
/// Makes the folder if it is missing. Returns why files cannot be put in it; empty when they can.
std::string whyNotWritable(const std::filesystem::path& folder);
/// Empty when it is not set.
std::string environmentVariable(const char* name);

} // namespace fftcheck::runner
