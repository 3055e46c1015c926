#include "runner/merge.hpp"

#include "runner/identity.hpp"
#include "runner/verdict.hpp"

#include <utility>

namespace fftcheck {
namespace {

using Shards = std::vector<std::pair<std::string, Report>>;

void requireEveryShardOnce(const Shards& shards) {
    std::map<Index, std::string> owners;
    const Report& first = shards.front().second;
    const std::string count = split(textFact(first.environment, "shard"), "/").back();
    for (const auto& [name, report] : shards) {
        const Strings shard = split(textFact(report.environment, "shard"), "/");
        if (report.selection != first.selection || shard.back() != count) {
            throw BadInput(fmt::format("'{}' is of another run ({}; {} shards): expected that of '{}' ({}; {} shards)",
                                       name, report.selection, shard.back(), shards.front().first, first.selection,
                                       count));
        }
        if (const auto owner = owners.try_emplace(parseWholeNumber(shard.front()).value_or(0), name); !owner.second) {
            throw BadInput(fmt::format("'{}' and '{}' are both shard {}/{}: expected each once", owner.first->second,
                                       name, shard.front(), count));
        }
    }
    for (Index index = 1; index <= parseWholeNumber(count).value_or(1); ++index) {
        if (owners.count(index) == 0) {
            throw BadInput(fmt::format("shard {}/{} is missing: expected all {}", index, count, count));
        }
    }
}

void mergeBackend(const std::string& shard, const BackendRecord& backend, std::vector<BackendRecord>& merged) {
    const auto same = std::find_if(merged.begin(), merged.end(), [&](const auto& b) { return b.name == backend.name; });
    if (same == merged.end()) {
        merged.push_back(backend);
        return;
    }
    if (!same->facts.empty() && !backend.facts.empty() &&
        libraryIdentity(same->facts) != libraryIdentity(backend.facts)) {
        throw BadInput(fmt::format("'{}' ran {} with {}: expected {}, as in the other shards", shard, backend.name,
                                   libraryIdentity(backend.facts), libraryIdentity(same->facts)));
    }
    same->facts = same->facts.empty() ? backend.facts : same->facts;
    same->unavailable = same->unavailable.empty() ? backend.unavailable : same->unavailable;
    same->required = same->required || backend.required;
    same->planned += backend.planned;
}

/// A fixture's examples are spread over the shards, so the weightiest verdict stands.
void mergeFixture(const FixtureRecord& fixture, std::vector<FixtureRecord>& merged) {
    const Strings byWeight{"not run", "not requested", "absent", "replayed", "reproduced", "failed", "regressed"};
    const auto weight = [&](const FixtureRecord& f) { return std::find(byWeight.begin(), byWeight.end(), f.verdict); };
    const auto same = std::find_if(merged.begin(), merged.end(),
                                   [&](const auto& f) { return f.id == fixture.id && f.backend == fixture.backend; });
    if (same == merged.end()) {
        merged.push_back(fixture);
    } else if (weight(fixture) > weight(*same)) {
        *same = fixture;
    }
}

} // namespace

Report mergeShards(Shards shards) {
    requireEveryShardOnce(shards);
    Report merged;
    const Report& first = shards.front().second;
    merged.environment = first.environment;
    merged.environment["shard"] = "1/1";
    merged.selection = first.selection;
    merged.failOn = first.failOn;
    merged.repeatOptions = first.repeatOptions;
    Strings gaps;
    for (auto& [name, shard] : shards) {
        for (const BackendRecord& backend : shard.backends) {
            mergeBackend(name, backend, merged.backends);
        }
        for (const FixtureRecord& fixture : shard.fixtures) {
            mergeFixture(fixture, merged.fixtures);
        }
        // A shard that was dealt no case has left nothing unchecked.
        for (const auto& gap : shard.verdict.gaps) {
            if (gap != nothingChecked || !shard.results.empty()) {
                gaps.push_back(fmt::format("{}: {}", name, gap));
            }
        }
        for (const Result& result : std::exchange(shard.results, {})) {
            merged.results.add(result);
        }
        merged.complete = merged.complete && shard.complete;
        merged.seconds += shard.seconds;
    }
    merged.verdict = judge(merged, gaps);
    return merged;
}

} // namespace fftcheck
