// Hands out work to threads. Cases are recorded in the order of their seeds, so the outcome does
// not depend on the number of jobs, nor on where a run was stopped.

#include "harness/campaign/campaign.h"

#include "harness/campaign/schedule/executor.h"
#include "harness/campaign/schedule/time_budget.h"
#include "lowering/driver/discovery.h"
#include "lowering/system/parallel.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>

#include <cmath>
#include <condition_variable>
#include <set>
#include <thread>

namespace unwindle::campaign {

namespace {

using TriageTask = Store::TriageTask;
using Lock = std::unique_lock<std::mutex>;

constexpr Seconds timeToAwaitCompiler{600};
constexpr Seconds firstTurn{40};

struct Replaced : std::exception {};

/// The part of a run during which no compiler changes.
class CampaignRun {
public:
  CampaignRun(const Settings& settings, const CaseSource& caseSource, Store& store, Store::Run& run,
              const CompilerBuilds& builds, Executor& executor,
              const std::function<void(const Progress&)>& showProgress)
      : settings(settings), caseSource(caseSource), store(store), run(run), builds(builds),
        executor(executor), showProgress(showProgress), nextSeed(run.nextSeed),
        functionsStarted(run.functions),
        start(std::chrono::steady_clock::now() -
              std::chrono::duration_cast<std::chrono::nanoseconds>(run.spent)) {}

  /// Has a thread for each of the executor, and adds more whenever the executor grows.
  void runThreads() {
    if (unsigned more = awaitNewcomers())
      system::inParallel(more + 1, more + 1,
                         [&](size_t index) { index == 0 ? runThreads() : work(); });
  }

  Seconds spent() const { return std::chrono::steady_clock::now() - start; }

private:
  /// None once the run is over.
  unsigned awaitNewcomers() {
    for (;;) {
      unsigned size = std::max(executor.size(), 1U);
      Lock lock(mutex);
      if (size > threads && !isOver)
        return size - std::exchange(threads, size);
      if (wake.wait_for(lock, std::chrono::seconds(1), [&] { return isOver; }))
        return 0;
    }
  }

  void work() {
    Lock lock(mutex);
    llvm::scope_exit end([&] {
      isOver = true;
      wake.notify_all();
    });
    while (!isOver) {
      system::throwIfInterrupted();
      if (doTask(lock, /*hasCasesLeft=*/true) || checkNextShard(lock) || doTask(lock, false))
        wake.notify_all();
      else if (busy == 0)
        break;
      else
        wake.wait(lock);
    }
  }

  uint64_t budget() const { return settings.functions.value_or(UINT64_MAX); }

  /// Runs a slow step without the lock. Its result counts only if nothing went wrong around it.
  void outside(Lock& lock, llvm::function_ref<void()> step) {
    ++busy;
    lock.unlock();
    std::exception_ptr error;
    try {
      step();
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    --busy;
    system::throwIfInterrupted();
    if (llvm::any_of(builds, std::mem_fn(&CompilerBuild::wasReplaced)))
      throw Replaced();
    requireFreeSpace();
    if (error)
      std::rethrow_exception(error);
  }

  bool doTask(Lock& lock, bool hasCasesLeft) {
    std::vector<TriageTask> tasks = store.tasks(builds, turns);
    bool isBehind = timeBudget.isSwamped(tasks, spent(), threads);
    for (const TriageTask& task : tasks) {
      std::tuple identity(task.kind, task.failure, task.compilerBuild);
      if (!timeBudget.isDue(task, spent(), hasCasesLeft && !(isBehind && task.isFirstOfItsKind)) ||
          !underWay.insert(identity).second)
        continue;
      Seconds before = spent();
      StoredFailure failure = store.failure(task.failure);
      switch (task.kind) {
      case TriageTask::Kind::Replay: replayOn(lock, failure, *task.compilerBuild); break;
      case TriageTask::Kind::Reduce: reduceOn(lock, failure, *task.compilerBuild); break;
      case TriageTask::Kind::Explain: explainOn(lock, failure, *task.compilerBuild); break;
      }
      underWay.erase(identity);
      run.spent = spent();
      timeBudget.triageTime += run.spent - before;
      if (task.kind == TriageTask::Kind::Reduce) {
        timeBudget.reductionTime += run.spent - before;
        ++timeBudget.reductionsDone;
      }
      store.noteProgress(run, false);
      report();
      return true;
    }
    return false;
  }

  void replayOn(Lock& lock, const StoredFailure& failure, const CompilerBuild& compilerBuild) {
    triage::Replay outcome;
    outside(lock, [&] { outcome = executor.replay(failure, compilerBuild); });
    store.recordReplay(failure.id, compilerBuild, outcome);
  }

  void reduceOn(Lock& lock, const StoredFailure& failure, const CompilerBuild& compilerBuild) {
    ReducedFailure done{};
    std::optional<Seconds> allowance = timeBudget.timeForTriage(spent());
    if (allowance)
      allowance = std::min(*allowance, firstTurn * std::exp2(turns[failure.id]++));
    outside(lock, [&] { done = executor.reduceFailure(failure, compilerBuild, allowance); });
    if (done.failure.state != StoredFailure::State::Waiting)
      turns.erase(failure.id);
    store.recordReduction(done.failure, done.replays);
  }

  void explainOn(Lock& lock, const StoredFailure& failure, const CompilerBuild& compilerBuild) {
    Explanation done;
    outside(lock, [&] { done = executor.explain(failure, compilerBuild); });
    store.recordExplanation(failure.id, done.blame, done.reproducer);
    publishCampaign(settings.folder);
  }

  /// The next range of seeds. The first ones are short, so that a short run uses every thread.
  std::vector<random::CaseOptions> claimShard() {
    uint64_t most =
        std::min<uint64_t>(executor.seedsInShard(), 1 + ((nextSeed - run.firstSeed) / threads));
    std::vector<random::CaseOptions> shard;
    while (shard.size() < most && !timeBudget.isOutOfTime(spent()) && functionsStarted < budget()) {
      std::optional<random::CaseOptions> wanted = store.optionsFor(run, nextSeed);
      if (!wanted)
        break;
      ++nextSeed;
      wanted->functions =
          std::min<uint64_t>(caseSource.isCountedLater(wanted->seed) ? 1 : wanted->functions,
                             budget() - functionsStarted);
      functionsStarted += wanted->functions;
      shard.push_back(*wanted);
    }
    return shard;
  }

  /// What the builds have yet to check of a seed's cases.
  std::vector<Job> assign(Lock& lock, random::CaseOptions& wanted) {
    std::vector<Job> jobs;
    outside(lock, [&] {
      jobs = jobsFor(caseSource, wanted, builds);
      if (caseSource.isCountedLater(wanted.seed))
        for (Job& job : jobs)
          job.functions = entriesIn(job.source);
    });
    if (caseSource.isCountedLater(wanted.seed)) {
      functionsStarted += jobs[0].functions - wanted.functions;
      wanted.functions = jobs[0].functions;
    }
    for (Job& job : jobs)
      std::erase_if(job.compilerBuilds, [&](const CompilerBuild* compilerBuild) {
        return store.hasChecked(job.source, *compilerBuild);
      });
    std::erase_if(jobs, [](const Job& each) { return each.compilerBuilds.empty(); });
    return jobs;
  }

  bool checkNextShard(Lock& lock) {
    std::vector<random::CaseOptions> shard = claimShard();
    if (shard.empty())
      return false;
    Seconds before = spent();
    decltype(early) ended;
    std::vector<Job> jobs;
    std::vector<uint64_t> seeds;
    for (random::CaseOptions& wanted : shard) {
      llvm::append_range(jobs, assign(lock, wanted));
      seeds.resize(jobs.size(), wanted.seed);
      ended[wanted.seed].first = wanted.functions;
    }
    outside(lock, [&] {
      for (auto [seed, job, done] : llvm::zip_equal(seeds, jobs, executor.runJobs(jobs)))
        ended[seed].second.push_back(summarize(std::move(job), done));
    });
    timeBudget.caseTime += spent() - before;
    early.merge(ended);
    while (run.functions < budget() && early.contains(run.nextSeed)) {
      auto [functions, summaries] = std::move(early.extract(run.nextSeed).mapped());
      Store::Run after{run.id, run.firstSeed, run.nextSeed + 1, run.functions + functions, spent()};
      store.record(after, run.nextSeed, summaries);
      run = after;
    }
    report();
    return true;
  }

  void report() const {
    if (showProgress)
      showProgress({spent(), run.functions, store.signatureCount()});
  }

  const Settings& settings;
  const CaseSource& caseSource;
  Store& store;
  Store::Run& run;
  const CompilerBuilds& builds;
  Executor& executor;
  const std::function<void(const Progress&)>& showProgress;

  std::mutex mutex;
  std::condition_variable wake;
  uint64_t nextSeed;
  uint64_t functionsStarted;
  std::chrono::steady_clock::time_point start;
  /// Seeds that ended before an earlier one, with their numbers of functions.
  std::map<uint64_t, std::pair<unsigned, std::vector<JobSummary>>> early;
  std::set<std::tuple<TriageTask::Kind, Key, const CompilerBuild*>> underWay;
  llvm::DenseMap<Key, unsigned> turns; ///< That each unfinished reduction has had.
  TimeBudget timeBudget{settings.timeLimit()};
  unsigned busy = 0;
  unsigned threads = 0;
  bool isOver = false;
};

CompilerBuilds probeCompilers(const Settings& settings) {
  std::vector<NamedCompiler> wanted = settings.compilers;
  if (wanted.empty())
    for (const std::string& command : driver::defaultCommands())
      wanted.push_back({command, command});
  CompilerBuilds builds;
  for (const NamedCompiler& named : wanted)
    if (std::ranges::count(builds, named.name, &CompilerBuild::name) == 0)
      builds.emplace_back(named).requireDetection();
  if (settings.proves &&
      llvm::none_of(builds, [](const CompilerBuild& build) { return build.compiler.isClang(); }))
    throw InputError("only Clang's IR can be proved: name a Clang, or leave out --prove");
  return builds;
}

/// A compiler that is being installed may be absent or broken for a while.
CompilerBuilds probeCompilersAgain(const Settings& settings, Seconds& spent) {
  constexpr Seconds pause{1};
  Seconds end =
      std::min(spent + timeToAwaitCompiler, settings.timeLimit().value_or(Seconds::max()));
  for (;;)
    try {
      std::this_thread::sleep_for(pause);
      spent += pause;
      return probeCompilers(settings);
    } catch (const InputError& error) {
      system::throwIfInterrupted();
      if (spent >= end)
        throw InputError(fmt::format("a compiler was replaced in mid-run, and {}", error.what()));
    }
}

void spendBudget(Settings settings, const CaseSource& caseSource, Store& store, Store::Run& run,
                 CompilerBuilds builds, const Cluster* cluster,
                 const std::function<void(const Progress&)>& showProgress) {
  if (std::optional<uint64_t> all = caseSource.functionsInAll())
    settings.functions = std::min(*all, settings.functions.value_or(*all));
  for (;;) {
    store.registerBuilds(run, builds);
    // If we are killed, the reports of the last run must not stand for this one.
    publishCampaign(settings.folder);
    std::unique_ptr<Executor> executor = cluster
                                             ? makeRemoteExecutor(*cluster, settings, builds)
                                             : std::make_unique<LocalExecutor>(settings, builds);
    CampaignRun campaignRun(settings, caseSource, store, run, builds, *executor, showProgress);
    try {
      campaignRun.runThreads();
      run.spent = campaignRun.spent();
      return;
    } catch (const Replaced&) {
      run.spent = campaignRun.spent();
    }
    builds = probeCompilersAgain(settings, run.spent);
  }
}

} // namespace

records::Campaign runCampaign(const Settings& settings, std::optional<uint64_t> seed,
                              const std::function<void(const Progress&)>& showProgress,
                              const Cluster* cluster) try {
  CaseSource caseSource(settings);
  CompilerBuilds builds = probeCompilers(settings);
  Store store(settings);
  Store::Run run = store.beginRun(seed);
  if (settings.hasBaseline())
    caseSource.startWithCorpus(
        run.firstSeed, llvm::to_vector(llvm::map_range(builds, [](const CompilerBuild& each) {
          return each.compiler.platform();
        })));
  try {
    spendBudget(settings, caseSource, store, run, std::move(builds), cluster, showProgress);
    store.noteProgress(run, true);
  } catch (const system::Interrupted&) {
    store.noteProgress(run, false);
  }
  return publishCampaign(settings.folder);
} catch (const SQLite::Exception& error) {
  throw std::runtime_error(fmt::format("cannot write to the campaign in '{}': {}; what it had "
                                       "recorded is safe, and the same command resumes it",
                                       settings.folder, error.what()));
}

} // namespace unwindle::campaign
