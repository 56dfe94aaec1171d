// Hands out work to threads. Cases are recorded in the order of their seeds, so the outcome does
// not depend on the number of jobs, nor on where a run was stopped.

#include "harness/campaign/campaign.h"

#include "harness/campaign/crew.h"
#include "harness/campaign/pace.h"
#include "harness/parallel.h"
#include "lowering/discovery.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>

#include <cmath>
#include <condition_variable>
#include <set>
#include <thread>

namespace unwindle::harness {

namespace {

using Chore = Store::Chore;
using Lock = std::unique_lock<std::mutex>;

constexpr unsigned secondsToAwaitCompiler = 600;
constexpr Seconds firstTurn{40};

struct Replaced : std::exception {};

/// The part of a run during which no compiler changes.
class Sitting {
public:
  Sitting(const Settings& settings, const Supply& supply, Store& store, Store::Run& run,
          const Roster& roster, Crew& crew,
          const std::function<void(const Progress&)>& showProgress)
      : settings(settings), supply(supply), store(store), run(run), roster(roster), crew(crew),
        showProgress(showProgress), nextSeed(run.nextSeed), functionsStarted(run.functions),
        start(std::chrono::steady_clock::now() -
              std::chrono::duration_cast<std::chrono::nanoseconds>(run.spent)) {}

  /// Has a thread for each of the crew, and adds more whenever the crew grows.
  void staff() {
    if (unsigned more = awaitNewcomers())
      inParallel(more + 1, more + 1, [&](size_t index) { index == 0 ? staff() : work(); });
  }

  Seconds spent() const { return std::chrono::steady_clock::now() - start; }

private:
  /// None once the sitting is over.
  unsigned awaitNewcomers() {
    for (;;) {
      unsigned size = std::max(crew.size(), 1U);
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
      lowering::throwIfInterrupted();
      if (doChore(lock, /*hasCasesLeft=*/true) || checkNextShard(lock) || doChore(lock, false))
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
    std::exception_ptr failure;
    try {
      step();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --busy;
    lowering::throwIfInterrupted();
    if (llvm::any_of(roster, std::mem_fn(&Contender::wasReplaced)))
      throw Replaced();
    requireFreeSpace();
    if (failure)
      std::rethrow_exception(failure);
  }

  bool doChore(Lock& lock, bool hasCasesLeft) {
    std::vector<Chore> chores = store.chores(roster, turns);
    bool isBehind = pace.isSwamped(chores, spent(), threads);
    for (const Chore& chore : chores) {
      std::tuple identity(chore.kind, chore.specimen, chore.contender);
      if (!pace.isDue(chore, spent(), hasCasesLeft && !(isBehind && chore.isFirstOfItsKind)) ||
          !underWay.insert(identity).second)
        continue;
      Seconds before = spent();
      Specimen specimen = store.specimen(chore.specimen);
      switch (chore.kind) {
      case Chore::Kind::Replay: replayOn(lock, specimen, *chore.contender); break;
      case Chore::Kind::Study: studyOn(lock, specimen, *chore.contender); break;
      case Chore::Kind::Explain: explainOn(lock, specimen, *chore.contender); break;
      }
      underWay.erase(identity);
      run.spent = spent();
      pace.choreTime += run.spent - before;
      if (chore.kind == Chore::Kind::Study) {
        pace.studyTime += run.spent - before;
        ++pace.studiesDone;
      }
      store.noteProgress(run, false);
      report();
      return true;
    }
    return false;
  }

  void replayOn(Lock& lock, const Specimen& specimen, const Contender& contender) {
    Replay outcome = Replay::NotSettled;
    outside(lock, [&] { outcome = crew.replay(specimen, contender); });
    store.recordReplay(specimen.id, contender, outcome);
  }

  void studyOn(Lock& lock, const Specimen& specimen, const Contender& contender) {
    Study done{};
    std::optional<Seconds> allowance = pace.timeForTriage(spent());
    if (allowance)
      allowance = std::min(*allowance, firstTurn * std::exp2(turns[specimen.id]++));
    outside(lock, [&] { done = crew.study(specimen, contender, allowance); });
    if (done.specimen.state != Specimen::State::Waiting)
      turns.erase(specimen.id);
    store.recordStudy(done.specimen, done.replays);
  }

  void explainOn(Lock& lock, const Specimen& specimen, const Contender& contender) {
    Explanation done;
    outside(lock, [&] { done = crew.explain(specimen, contender); });
    store.recordExplanation(specimen.id, done.blame, done.reproducer);
    publishCampaign(settings.folder);
  }

  /// The next range of seeds. The first ones are short, so that a short run uses every thread.
  std::vector<generators::CaseOptions> claimShard() {
    uint64_t most =
        std::min<uint64_t>(crew.seedsInShard(), 1 + ((nextSeed - run.firstSeed) / threads));
    std::vector<generators::CaseOptions> shard;
    while (shard.size() < most && !pace.isOutOfTime(spent()) && functionsStarted < budget()) {
      std::optional<generators::CaseOptions> wanted = store.optionsFor(run, nextSeed);
      if (!wanted)
        break;
      ++nextSeed;
      wanted->functions = std::min<uint64_t>(
          supply.isCountedLater(wanted->seed) ? 1 : wanted->functions, budget() - functionsStarted);
      functionsStarted += wanted->functions;
      shard.push_back(*wanted);
    }
    return shard;
  }

  /// What the builds have yet to check of a seed's cases.
  std::vector<Assignment> assign(Lock& lock, generators::CaseOptions& wanted) {
    std::vector<Assignment> assignments;
    outside(lock, [&] {
      assignments = assignmentsFor(supply, wanted, roster);
      if (supply.isCountedLater(wanted.seed))
        for (Assignment& assignment : assignments)
          assignment.functions = entriesIn(assignment.source);
    });
    if (supply.isCountedLater(wanted.seed)) {
      functionsStarted += assignments[0].functions - wanted.functions;
      wanted.functions = assignments[0].functions;
    }
    for (Assignment& assignment : assignments)
      std::erase_if(assignment.takers, [&](const Contender* taker) {
        return store.hasChecked(assignment.source, *taker);
      });
    std::erase_if(assignments, [](const Assignment& each) { return each.takers.empty(); });
    return assignments;
  }

  bool checkNextShard(Lock& lock) {
    std::vector<generators::CaseOptions> shard = claimShard();
    if (shard.empty())
      return false;
    Seconds before = spent();
    decltype(early) ended;
    std::vector<Assignment> assignments;
    std::vector<uint64_t> seeds;
    for (generators::CaseOptions& wanted : shard) {
      llvm::append_range(assignments, assign(lock, wanted));
      seeds.resize(assignments.size(), wanted.seed);
      ended[wanted.seed].first = wanted.functions;
    }
    outside(lock, [&] {
      for (auto [seed, assignment, done] :
           llvm::zip_equal(seeds, assignments, crew.examine(assignments)))
        ended[seed].second.push_back(survey(std::move(assignment), done));
    });
    pace.caseTime += spent() - before;
    early.merge(ended);
    while (run.functions < budget() && early.contains(run.nextSeed)) {
      auto [functions, surveys] = std::move(early.extract(run.nextSeed).mapped());
      Store::Run after{run.id, run.firstSeed, run.nextSeed + 1, run.functions + functions, spent()};
      store.record(after, run.nextSeed, surveys);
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
  const Supply& supply;
  Store& store;
  Store::Run& run;
  const Roster& roster;
  Crew& crew;
  const std::function<void(const Progress&)>& showProgress;

  std::mutex mutex;
  std::condition_variable wake;
  uint64_t nextSeed;
  uint64_t functionsStarted;
  std::chrono::steady_clock::time_point start;
  /// Seeds that ended before an earlier one, with their numbers of functions.
  std::map<uint64_t, std::pair<unsigned, std::vector<Survey>>> early;
  std::set<std::tuple<Chore::Kind, Key, const Contender*>> underWay;
  llvm::DenseMap<Key, unsigned> turns; ///< That each unfinished reduction has had.
  Pace pace{settings.timeLimit()};
  unsigned busy = 0;
  unsigned threads = 0;
  bool isOver = false;
};

Roster muster(const Settings& settings) {
  std::vector<NamedCompiler> wanted = settings.compilers;
  if (wanted.empty())
    for (const std::string& command : lowering::defaultCommands())
      wanted.push_back({command, command});
  Roster roster;
  for (const NamedCompiler& named : wanted)
    if (std::ranges::count(roster, named.name, &Contender::name) == 0)
      roster.emplace_back(named).requireDetection();
  return roster;
}

/// A compiler that is being installed may be absent or broken for a while.
Roster musterAgain(const Settings& settings) {
  for (unsigned waited = 0;; ++waited)
    try {
      std::this_thread::sleep_for(std::chrono::seconds(1));
      return muster(settings);
    } catch (const InputError&) {
      if (waited == secondsToAwaitCompiler)
        throw;
    }
}

void spendBudget(Settings settings, const Supply& supply, Store& store, Store::Run& run,
                 Roster roster, const Cluster* cluster,
                 const std::function<void(const Progress&)>& showProgress) {
  if (std::optional<uint64_t> all = supply.functionsInAll())
    settings.functions = std::min(*all, settings.functions.value_or(*all));
  for (;;) {
    store.enrol(run, roster);
    // If we are killed, the reports of the last run must not stand for this one.
    publishCampaign(settings.folder);
    std::unique_ptr<Crew> crew = cluster ? enlistCrew(*cluster, settings, roster)
                                         : std::make_unique<LocalCrew>(settings, roster);
    Sitting sitting(settings, supply, store, run, roster, *crew, showProgress);
    try {
      sitting.staff();
      run.spent = sitting.spent();
      return;
    } catch (const Replaced&) {
      run.spent = sitting.spent();
    }
    roster = musterAgain(settings);
  }
}

} // namespace

reports::Campaign runCampaign(const Settings& settings, std::optional<uint64_t> seed,
                              const std::function<void(const Progress&)>& showProgress,
                              const Cluster* cluster) try {
  KnownBugs known = settings.known;
  // A regression is one, however like a known bug it looks.
  if (settings.usesShippedBugs && !settings.hasBaseline())
    llvm::append_range(known, shippedBugs());
  Supply supply(settings);
  Roster roster = muster(settings);
  Store store(settings);
  Store::Run run = store.beginRun(seed, known);
  if (settings.hasBaseline())
    supply.startWithCorpus(run.firstSeed,
                           llvm::to_vector(llvm::map_range(roster, [](const Contender& each) {
                             return each.compiler.platform();
                           })));
  try {
    spendBudget(settings, supply, store, run, std::move(roster), cluster, showProgress);
    store.noteProgress(run, true);
  } catch (const lowering::Interrupted&) {
    store.noteProgress(run, false);
  }
  return publishCampaign(settings.folder);
} catch (const SQLite::Exception& error) {
  throw std::runtime_error(fmt::format("cannot write to the campaign in '{}': {}; what it had "
                                       "recorded is safe, and the same command resumes it",
                                       settings.folder, error.what()));
}

} // namespace unwindle::harness
