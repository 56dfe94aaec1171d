// Hands out work to threads. Cases are recorded in the order of their seeds, so the outcome does
// not depend on the number of jobs, nor on where a run was stopped.

#include "harness/campaign/campaign.h"

#include "harness/campaign/store.h"
#include "harness/parallel.h"
#include "harness/triage/blame.h"
#include "harness/triage/reproducer.h"
#include "harness/triage/signature.h"
#include "lowering/discovery.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/Support/Threading.h>

#include <condition_variable>
#include <set>
#include <thread>

namespace unwindle::harness {

namespace {

using Chore = Store::Chore;
using Lock = std::unique_lock<std::mutex>;

constexpr uintmax_t leastFreeSpace = 16 << 20;
constexpr unsigned secondsToAwaitCompiler = 600;
constexpr Seconds leastOvertime{20};

struct Replaced : std::exception {};

[[noreturn]] void refuseFullDisk() {
  throw std::system_error(ENOSPC, std::generic_category(),
                          "cannot go on; make room, and run the same command again");
}

void requireNoFullDisk(const Survey& found) {
  for (const Survey::Check& check : found.checks)
    if (llvm::StringRef reason = check.doubt ? check.doubt->reason : llvm::StringRef();
        reason.contains("No space left") || reason.contains_insensitive("quota exceeded"))
      refuseFullDisk();
}

/// The part of a run during which no compiler changes.
class Sitting {
public:
  Sitting(const Settings& settings, const Supply& supply, Store& store, Store::Run& run,
          const Roster& roster, const std::function<void(const Progress&)>& showProgress)
      : settings(settings), supply(supply), store(store), run(run), roster(roster),
        showProgress(showProgress), nextSeed(run.nextSeed), functionsStarted(run.functions),
        start(std::chrono::steady_clock::now() -
              std::chrono::duration_cast<std::chrono::nanoseconds>(run.spent)) {}

  void work() {
    Lock lock(mutex);
    try {
      while (!hasFailed) {
        lowering::throwIfInterrupted();
        if (doChore(lock, /*hasCasesLeft=*/true) || checkNextCase(lock) || doChore(lock, false))
          wake.notify_all();
        else if (busy == 0)
          break;
        else
          wake.wait(lock);
      }
    } catch (...) {
      hasFailed = true;
      wake.notify_all();
      throw;
    }
  }

  Seconds spent() const { return std::chrono::steady_clock::now() - start; }

private:
  std::optional<Seconds> timeLimit() const {
    return settings.time || settings.functions ? settings.time : std::chrono::minutes(1);
  }

  bool isOutOfTime() const { return timeLimit() && spent() >= *timeLimit(); }

  /// What is left of the time, and of the little more that triage gets.
  std::optional<Seconds> timeForTriage() const {
    if (!timeLimit())
      return std::nullopt;
    return *timeLimit() + std::max(leastOvertime, *timeLimit() / 20) - spent();
  }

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
    if (std::filesystem::space(std::filesystem::temp_directory_path()).available < leastFreeSpace)
      refuseFullDisk();
    if (failure)
      std::rethrow_exception(failure);
  }

  /// Triage gets half of the time at most, or a compiler with many bugs would see few cases. When
  /// time is up, the overtime goes to each bucket's first reduction. The rest wait for the next
  /// run.
  bool isDue(const Chore& chore, bool hasCasesLeft) const {
    if (chore.kind == Chore::Kind::Replay)
      return true;
    if (isOutOfTime())
      return chore.isFirstOfItsKind && timeForTriage() > Seconds(0);
    return !hasCasesLeft || choreTime < caseTime;
  }

  bool doChore(Lock& lock, bool hasCasesLeft) {
    for (const Chore& chore : store.chores(roster)) {
      std::tuple identity(chore.kind, chore.specimen, chore.contender);
      if (!isDue(chore, hasCasesLeft) || !underWay.insert(identity).second)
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
      choreTime += run.spent - before;
      store.noteProgress(run, false);
      report();
      return true;
    }
    return false;
  }

  void replayOn(Lock& lock, const Specimen& specimen, const Contender& contender) {
    Replay outcome = Replay::NotSettled;
    outside(lock, [&] { outcome = replay(specimen.fault, specimen.source, contender.compiler); });
    store.recordReplay(specimen.id, contender, outcome);
  }

  void studyOn(Lock& lock, Specimen& specimen, const Contender& contender) {
    std::vector<std::pair<const Contender*, Replay>> replays;
    std::optional<Seconds> allowance = timeForTriage();
    outside(lock, [&] {
      specimen = study(specimen, contender, settings, allowance);
      if (specimen.state == Specimen::State::Waiting)
        return;
      for (const Contender& other : roster)
        if (&other == &contender && specimen.state == Specimen::State::Reduced)
          replays.emplace_back(&other, Replay::Fails);
        else if (specimen.fault.signature.starts_with(signaturePrefixOf(other.compiler)))
          replays.emplace_back(&other, replay(specimen.fault, specimen.source, other.compiler));
    });
    store.recordStudy(specimen, replays);
  }

  void explainOn(Lock& lock, const Specimen& specimen, const Contender& contender) {
    reports::Blame culprit;
    reports::Reproducer reproducer;
    outside(lock, [&] {
      culprit = blame(specimen.source, contender.compiler, specimen.fault);
      reproducer = reproducerFor(specimen.source, contender.compiler, specimen.fault);
    });
    store.recordExplanation(specimen.id, culprit, reproducer);
    publishCampaign(settings.folder);
  }

  bool checkNextCase(Lock& lock) {
    if (isOutOfTime() || functionsStarted >= settings.functions.value_or(UINT64_MAX))
      return false;
    std::optional<generators::CaseOptions> steered = store.optionsFor(run, nextSeed);
    if (!steered)
      return false;
    ++nextSeed;
    generators::CaseOptions& wanted = *steered;
    wanted.functions = std::min<uint64_t>(
        wanted.functions, settings.functions.value_or(UINT64_MAX) - functionsStarted);
    functionsStarted += wanted.functions;
    Seconds before = spent();
    std::vector<Assignment> assignments;
    outside(lock, [&] { assignments = assignmentsFor(supply, wanted, roster); });
    for (Assignment& assignment : assignments)
      std::erase_if(assignment.takers, [&](const Contender* taker) {
        return store.hasChecked(assignment.source, *taker);
      });
    std::vector<Survey> surveys;
    outside(lock, [&] {
      for (Assignment& assignment : assignments)
        if (!assignment.takers.empty())
          requireNoFullDisk(surveys.emplace_back(survey(std::move(assignment), settings)));
    });
    caseTime += spent() - before;
    early.emplace(wanted.seed, std::pair(wanted.functions, std::move(surveys)));
    while (auto next = early.extract(run.nextSeed)) {
      Store::Run after{run.id, run.firstSeed, run.nextSeed + 1, run.functions + next.mapped().first,
                       spent()};
      store.record(after, run.nextSeed, next.mapped().second);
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
  const std::function<void(const Progress&)>& showProgress;

  std::mutex mutex;
  std::condition_variable wake;
  uint64_t nextSeed;
  uint64_t functionsStarted;
  std::chrono::steady_clock::time_point start;
  /// Seeds that ended before an earlier one, with their numbers of functions.
  std::map<uint64_t, std::pair<unsigned, std::vector<Survey>>> early;
  std::set<std::tuple<Chore::Kind, Key, const Contender*>> underWay;
  Seconds choreTime{};
  Seconds caseTime{};
  unsigned busy = 0;
  bool hasFailed = false;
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
                 Roster roster, const std::function<void(const Progress&)>& showProgress) {
  if (std::optional<uint64_t> all = supply.functionsInAll())
    settings.functions = std::min(*all, settings.functions.value_or(*all));
  unsigned jobs = settings.jobs.value_or(llvm::hardware_concurrency().compute_thread_count());
  for (;;) {
    store.enrol(run, roster);
    Sitting sitting(settings, supply, store, run, roster, showProgress);
    try {
      inParallel(jobs, jobs, [&](size_t /*worker*/) { sitting.work(); });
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
                              const std::function<void(const Progress&)>& showProgress) try {
  KnownBugs known = settings.known;
  if (settings.usesShippedBugs)
    llvm::append_range(known, shippedBugs());
  Supply supply(settings);
  Roster roster = muster(settings);
  Store store(settings);
  Store::Run run = store.beginRun(seed, known);
  try {
    spendBudget(settings, supply, store, run, std::move(roster), showProgress);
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
