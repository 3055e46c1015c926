#pragma once

#include "runner/pool/budget.hpp"
#include "runner/pool/pacing.hpp"
#include "runner/pool/task.hpp"
#include "runner/pool/worker_process.hpp"

#include <list>

namespace fftcheck::runner {

/// The backend cannot run here. The message is the true cause.
struct Unavailable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Worker processes for one backend. A crash, a hang or a sticky error costs one case.
class Pool {
public:
    /// Takes the index of the job and one of its results. After false, no other job is begun.
    using Receiver = std::function<bool(std::size_t, Result)>;
    /// Takes the index of the job, and the findings so far of a check that is not over.
    using Listener = std::function<void(std::size_t, const Result&)>;

    /// Starts one worker; more follow while there is work for them. Throws Unavailable.
    Pool(ChosenBackend backend, WorkerOptions options);
    ~Pool() { keepWorkers(0); }

    const Facts& facts() const { return _facts; }
    const ChosenBackend& backend() const { return _backend; }

    /// Gives one result for each check of each job, as they arrive. False if it ended early.
    bool run(const std::vector<Job>& jobs, const Receiver& receiver, Listener listener = nullptr);
    /// The result of each job's only check, in the jobs' order; fewer if it was interrupted.
    std::vector<Result> runEach(const std::vector<Job>& jobs);

private:
    struct Worker {
        Worker(const ChosenBackend& backend, const WorkerOptions& options) : process(backend, options) {}
        WorkerProcess process;
        bool ready = false;
        bool fresh = true;
        bool tainted = false;
        bool ended = false;
        /// The one that it is running, then any that it was sent ahead.
        std::deque<Task> tasks;
        /// Since it started, or began its current check.
        Stopwatch sinceCheck;
        Stopwatch sinceJob;
        bool lastJobWasQuick = false;

        Task takeTask();
    };

    // Giving out work: pool.cpp.
    void drain(std::deque<Task>& queue, int workers);
    void startWorkers(std::size_t waitingTasks, int most);
    /// True if a task could start and has no worker.
    bool assign(std::deque<Task>& queue);
    void send(Worker& worker, const Task& task);
    void sendAhead(std::deque<Task>& queue);
    double waitBeforeNextStart() const;
    void keepWorkers(std::size_t count);

    // Hearing back: pool_events.cpp.
    void awaitWorkers(double mostSeconds);
    void hearAll(Worker& worker);
    void hearGreeting(Worker& worker, const std::string& line);
    void hearOfTask(Worker& worker, const std::string& line);
    void hearResult(Worker& worker, Result result);
    void hearFindings(const Task& task, const Result& soFar);
    /// Names the backend, the case and the current check on the result.
    void label(const Task& task, Result& result) const;
    void handleSilence(Worker& worker, bool timedOut);
    void failedToStart(Worker& worker, const std::string& why);
    /// The worker is lost, and the current check gets `result`.
    void abandon(Task task, Result result);
    void deliver(Task& task, Result result);
    void skipRest(Task task, const std::string& why);
    /// `what` says how the first try ended. False if this was already the second.
    bool tryAgainAlone(const Task& task, const std::string& what);
    double timeoutOf(const Worker& worker) const;

    ChosenBackend _backend;
    WorkerOptions _options;
    Facts _facts;
    std::optional<Budget> _budget;
    std::list<Worker> _workers;
    /// Lowered when the machine turns out not to have room for another.
    int _mostWorkers = 1;

    const std::vector<Job>* _jobs = nullptr;
    const Receiver* _receiver = nullptr;
    Listener _listener;
    /// What every try at each job's current check has seen, by the job's index.
    std::map<std::size_t, Result> _seen;
    std::deque<Task> _together;
    std::deque<Task> _alone;
    bool _stopped = false;
};

} // namespace fftcheck::runner
