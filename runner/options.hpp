#pragma once

#include "backends/interface/backend.hpp"
#include "core/case/case_list.hpp"
#include "fixtures/fixture.hpp"

#include <filesystem>

namespace fftcheck::runner {

enum class Tier { smoke, standard, full };
FFTCHECK_NAMES(Tier, "smoke", "standard", "full")

/// How workers are run.
struct WorkerOptions {
    backends::BackendSettings backend;
    /// Empty for what the cores and memory allow.
    std::optional<int> jobs;
    /// For one check of one case. Empty for a time that grows with its size.
    std::optional<double> timeout;
    /// For host and GPU together.
    std::optional<Index> memory;
    bool exclusive = false;
    std::filesystem::path jitCache;
};

struct Shard {
    int index = 1;
    int count = 1;

    /// By shape, so that a length's kernels are compiled in one shard only.
    bool holds(const Case& c) const { return static_cast<int>(digestOf(shapeText(c.shape)) % count) + 1 == index; }
};

/// What to check, already validated.
struct RunOptions {
    /// Names, or paths of modules; empty for `auto`.
    Strings backends;
    /// With no hardware, fail rather than fall back to the CPU backends.
    bool requireGpu = false;
    std::optional<Tier> tier;
    /// The user's own.
    CaseList cases;
    /// Known defects are matched against all of these.
    std::vector<fixtures::Fixture> fixtures;
    /// The ids of those whose examples are run.
    Strings fixturesToRun;
    /// The ids or globs by which the user chose those.
    Strings fixturePatterns;
    /// Those of them that the run is no check without.
    Strings namedFixtures;
    /// Globs over the properties' names; empty for all.
    Strings only;
    std::uint64_t seed = 1;
    Shard shard;
    /// Seconds to go on drawing new cases after the tier's.
    double extraSeconds = 0;
    /// Whether failures are shrunk to their smallest case.
    bool shrinks = true;
    std::vector<Status> failOn;
    /// The fixtures whose defects the user accepts in their own cases.
    Strings allowed;
    WorkerOptions workers;
};

} // namespace fftcheck::runner
