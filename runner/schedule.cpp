#include "runner/schedule.hpp"

#include "core/case_text.hpp"
#include "properties/property.hpp"
#include "runner/tiers.hpp"

namespace fftcheck {
namespace {

constexpr Index largeCase = Index{1} << 20;
/// The smoke tier's only larger cases are its founding sizes.
constexpr Index largestSmokeExample = Index{1} << 24;

} // namespace

bool Schedule::wanted(const std::string& check) const {
    const Strings& globs = _options.only;
    return globs.empty() ||
           std::any_of(globs.begin(), globs.end(), [&](auto& glob) { return matchesGlob(check, glob); });
}

void Schedule::add(Job job, std::vector<Job>& jobs) {
    if (!_options.shard.holds(job.subject)) {
        return;
    }
    const std::string key = caseText(job.subject) + "/" + job.exampleOf + "/";
    Strings together;
    Strings apart;
    for (const auto& check : job.checks) {
        const Property* property = findProperty(check);
        const bool applies =
            property == nullptr || (property->runsOn(_backend.name) && property->appliesTo(job.subject));
        if (applies && wanted(check) && _scheduled.insert(digestOf(key + check)).second) {
            (_options.workers.exclusive && _backend.onGpu && needsWholeGpu(check) ? apart : together).push_back(check);
        }
    }
    for (const Strings* checks : {&together, &apart}) {
        if (!checks->empty()) {
            job.checks = *checks;
            jobs.push_back(job);
        }
    }
}

void Schedule::addExamples(const Fixture& fixture, std::vector<Job>& jobs) {
    const Strings& ids = _options.fixturesToRun;
    if (std::count(ids.begin(), ids.end(), fixture.id) == 0 || !fixture.runsOn(_backend.name) ||
        (fixture.needsExclusive && !_options.workers.exclusive)) {
        return;
    }
    for (const Case& example : fixture.examples) {
        if (_options.tier != Tier::smoke || example.elements() <= largestSmokeExample) {
            add({example, {fixture.check}, false, fixture.needsFreshProcess, fixture.id}, jobs);
        }
    }
}

std::vector<Job> Schedule::firstRound() {
    std::vector<Job> jobs;
    const Strings all = propertyNames();
    for (const Case& c : _options.cases) {
        add({c, all, true}, jobs);
    }
    if (_options.tier) {
        for (Job& job : tierJobs(*_options.tier, _backend.dialect, _options.seed)) {
            add(std::move(job), jobs);
        }
    }
    if (_options.tier && _options.workers.exclusive && _backend.onGpu) {
        // For `compare`. Schedule::add drops the repeats.
        for (std::size_t i = 0, count = jobs.size(); i < count; ++i) {
            if (jobs[i].required && jobs[i].subject.hasRightAnswer()) {
                add({jobs[i].subject, {"measure:time"}}, jobs);
            }
        }
    }
    for (const Fixture& fixture : _options.fixtures) {
        addExamples(fixture, jobs);
    }
    const auto weight = [](const Job& job) {
        const Index size = job.subject.elements();
        return size < largeCase ? 0 : size * scalarBytes(job.subject.precision);
    };
    std::stable_sort(jobs.begin(), jobs.end(), [&](const Job& a, const Job& b) { return weight(a) > weight(b); });
    return jobs;
}

std::vector<Job> Schedule::anotherRound() {
    std::vector<Job> jobs;
    for (Job& job : drawnJobs(Tier::standard, _backend.dialect, scramble(scramble(_options.seed) + ++_round))) {
        add(std::move(job), jobs);
    }
    // A round may be cut short, so no family of cases may always come last.
    for (std::size_t i = jobs.size(); i > 1; --i) {
        std::swap(jobs[i - 1], jobs[scramble(i) % i]);
    }
    return jobs;
}

} // namespace fftcheck
