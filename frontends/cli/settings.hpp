#pragma once

#include "frontends/cli/arguments.hpp"
#include "runner/options.hpp"

namespace fftcheck::cli {

// These turn what the user wrote into values, and throw BadInput before anything runs.

/// The options that commands share. It chooses nothing to run.
runner::RunOptions sharedOptions(const Arguments& arguments);
/// For `run`: the tier, the fixtures and the cases of any file.
runner::RunOptions tierOptions(const Arguments& arguments);
/// For `fixtures`.
runner::RunOptions fixtureOptions(const Arguments& arguments);

/// Makes it if it is missing.
void requireWritableFolder(const std::string& folder, const char* option);

/// The operands and the files. A case may be one word of the shell's or several.
/// Those with no seed of their own get `seed`.
CaseList casesOf(const Arguments& arguments, Index seed = 0);
Case onlyCaseOf(const Arguments& arguments);

} // namespace fftcheck::cli
