#include "runner/run.hpp"

#include "core/case_text.hpp"
#include "fixtures/matching.hpp"
#include "reference/fftw.hpp"
#include "runner/blame.hpp"
#include "runner/identity.hpp"
#include "runner/interruption.hpp"
#include "runner/schedule.hpp"
#include "runner/shrink.hpp"
#include "runner/verdict.hpp"

namespace fftcheck {
namespace {

class Run {
public:
    Run(const RunOptions& options, Journal& journal, Observer& observer)
        : _options(options), _journal(journal), _observer(observer) {}

    Report perform() {
        const Stopwatch clock;
        describeSettings();
        const auto backends = chooseBackends(_options, Machine());
        const auto usable =
            std::count_if(backends.begin(), backends.end(), [](auto& b) { return b.unavailable.empty(); });
        for (const BackendInfo& backend : backends) {
            BackendRecord& record = _report.backends.emplace_back(BackendRecord{backend.name, backend.required});
            try {
                checkBackend(backend, record, _options.extraSeconds / static_cast<double>(std::max<Index>(usable, 1)));
            } catch (const Unavailable& reason) {
                record.unavailable = reason.what();
            }
            recordFixtures(record);
        }
        _report.complete = !interrupted();
        _report.seconds = clock.seconds();
        _report.verdict = judge(_report, gaps());
        return std::move(_report);
    }

private:
    void describeSettings() {
        _report.failOn = _options.failOn;
        _report.environment = Machine().facts();
        _report.environment.insert({{"fftw", fftwVersion()},
                                    {"seed", static_cast<Index>(_options.seed)},
                                    {"tier", _options.tier ? nameOf(*_options.tier) : ""},
                                    {"shard", fmt::format("{}/{}", _options.shard.index, _options.shard.count)},
                                    {"exclusive", Index{_options.workers.exclusive}}});
        _report.selection = selectionOf(_options);
        _journal.pin("the run", _report.selection + ", shard " + textFact(_report.environment, "shard"));
    }

    void checkBackend(const BackendInfo& backend, BackendRecord& record, double extraSeconds) {
        Schedule schedule(_options, backend);
        const auto jobs = backend.unavailable.empty() ? schedule.firstRound() : std::vector<Job>();
        if (interrupted() || (jobs.empty() && backend.unavailable.empty() && extraSeconds == 0)) {
            return;
        }
        {
            Pool pool(backend, _options.workers);
            record.facts = pool.facts();
            _journal.pin(backend.name, libraryIdentity(record.facts));
            for (const Job& job : jobs) {
                record.planned += job.checks.size();
            }
            _observer.onStage(backend.name, "checking", record.planned);
            runInOrder(pool, jobs, [] { return true; });
            for (const Stopwatch clock; clock.seconds() < extraSeconds && !interrupted();) {
                const auto more = schedule.anotherRound();
                record.planned += runInOrder(pool, more, [&] { return clock.seconds() < extraSeconds; });
            }
            if (hasFailures(backend.name)) {
                _observer.onStage(backend.name, "shrinking failures", record.planned);
                Shrinker(pool, _options.fixtures).shrinkFailures(_report.results);
            }
        }
        if (backend.name == "opencv") {
            WorkerOptions onItsCufft = _options.workers;
            onItsCufft.backend.cufftLibrary = textFact(record.facts, "cufft_path");
            assignLayers(_report.results, backend.name, describeBackend("cufft"), onItsCufft);
        }
    }

    /// Adds the results in the jobs' order, whichever worker was first, and returns how many there were.
    std::size_t runInOrder(Pool& pool, const std::vector<Job>& jobs, const std::function<bool()>& goOn) {
        std::map<std::pair<std::size_t, std::ptrdiff_t>, Result> ordered; // by job and check
        const auto accept = [&](std::size_t job, Result result) {
            const Strings& checks = jobs[job].checks;
            if (jobs[job].required) {
                noteRequired(result);
            }
            _observer.onResult(result);
            const auto check = std::find(checks.begin(), checks.end(), result.property) - checks.begin();
            ordered[{job, check}] = std::move(result);
        };
        const auto keep = [&] {
            const std::size_t count = ordered.size();
            while (!ordered.empty()) {
                _report.results.push_back(std::move(ordered.extract(ordered.begin()).mapped()));
            }
            return count;
        };

        std::vector<Job> left;
        std::vector<std::size_t> origins;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            Job rest = jobs[i];
            rest.checks.clear();
            const std::string text = caseText(rest.subject);
            for (const auto& check : jobs[i].checks) {
                if (const Result* done = _journal.earlier({pool.backend().name, text, check, rest.exampleOf})) {
                    accept(i, *done);
                } else {
                    rest.checks.push_back(check);
                }
            }
            if (!rest.checks.empty()) {
                left.push_back(std::move(rest));
                origins.push_back(i);
            }
        }
        try {
            pool.run(left, [&](std::size_t job, Result result) {
                matchKnownDefects(result, _options.fixtures, pool.facts());
                _journal.append(result);
                accept(origins[job], std::move(result));
                return goOn();
            });
        } catch (const Unavailable&) {
            keep();
            throw;
        }
        return keep();
    }

    bool hasFailures(const std::string& backend) const {
        return std::any_of(_report.results.begin(), _report.results.end(),
                           [&](const Result& r) { return r.backend == backend && isFailure(r.status); });
    }

    void noteRequired(const Result& result) {
        if (result.status == Status::skipped) {
            _skipped.try_emplace(fmt::format("'{}' was skipped on {}", result.caseText, result.backend), result.note);
        }
        // A backend may have no way to run a case, as long as another has.
        Attempt& attempt = _attempts[result.caseText];
        if (result.status == Status::unsupported) {
            attempt.whyUnsupported = result.note;
        } else if (result.property != "fftshift" && result.property != "optimal-size") {
            attempt.transformed = true;
        }
    }

    Strings gaps() const {
        Strings found;
        for (const auto& [what, why] : _skipped) {
            found.push_back(fmt::format("{}: {}", what, why));
        }
        for (const Case& c : _options.cases) {
            const auto attempt = _attempts.find(caseText(c));
            if (attempt == _attempts.end()) {
                if (_options.shard.holds(c) && !_report.results.empty() && _report.complete) {
                    found.push_back(fmt::format("no chosen property applies to '{}'", caseText(c)));
                }
            } else if (!attempt->second.transformed && !attempt->second.whyUnsupported.empty()) {
                found.push_back(
                    fmt::format("no backend could run '{}': {}", attempt->first, attempt->second.whyUnsupported));
            }
        }
        for (const auto& id : _options.namedFixtures) {
            const auto ran = [&](const Result& result) { return result.exampleOf == id && wasChecked(result.status); };
            if (_options.shard.count == 1 && std::none_of(_report.results.begin(), _report.results.end(), ran)) {
                found.push_back(fmt::format("the fixture '{}' ran on no backend", id));
            }
        }
        return found;
    }

    void recordFixtures(const BackendRecord& backend) {
        // A defect may show in other cases than its examples.
        std::map<std::string, std::vector<const Result*>> evidence;
        for (const Result& result : _report.results) {
            for (const std::string* id : {&result.exampleOf, &result.fixture}) {
                if (result.backend == backend.name && !id->empty()) {
                    evidence[*id].push_back(&result);
                }
            }
        }
        const Strings& chosen = _options.fixturesToRun;
        for (const Fixture& fixture : _options.fixtures) {
            const bool asked = std::count(chosen.begin(), chosen.end(), fixture.id) > 0 && fixture.runsOn(backend.name);
            if (asked || evidence.count(fixture.id) > 0) {
                const bool heldBack =
                    fixture.needsExclusive && !_options.workers.exclusive && backend.unavailable.empty();
                _report.fixtures.push_back({fixture.id, backend.name,
                                            heldBack ? "not requested" : fixtureVerdict(fixture, evidence[fixture.id]),
                                            fixture.title, fixture.fix});
            }
        }
    }

    const RunOptions& _options;
    Journal& _journal;
    Observer& _observer;
    Report _report;
    // Of the cases that the run is no check without.
    struct Attempt {
        bool transformed = false;
        std::string whyUnsupported;
    };
    std::map<std::string, Attempt> _attempts;
    /// Each with its reason.
    std::map<std::string, std::string> _skipped;
};

} // namespace

Report runConformance(const RunOptions& options, Journal& journal, Observer& observer) {
    return Run(options, journal, observer).perform();
}

} // namespace fftcheck
