#include "lowering/proof/prover.h"

#include "lowering/proof/checker.h"

#include "lowering/proof/ir/promises.h"
#include <fmt/format.h>

namespace unwindle::proof {

using machine::Status;
using Verdict = Conclusion::Verdict;
using Outcome = Checker::Outcome;

namespace {

constexpr unsigned attemptLimit = 24;
constexpr unsigned greatEffort = 20 * smt::Solver::usualEffort;
// A path cannot say what an exception holds, so several seeds are tried for that.
constexpr unsigned seedCount = 6;

/// A variable that no event shows, that this entry stores to, and that another entry can reach.
std::optional<core::GlobalId> privateChannelOf(const core::Program& program,
                                               const core::Entry& entry) {
  std::optional<core::GlobalId> channel;
  for (core::FunctionId function : core::reachOf(program, entry).functions)
    forEachStatement(program.functions[function].body, [&](const core::Statement& statement) {
      const auto* store = std::get_if<core::Store>(&statement.node);
      if (channel || !store || store->address.kind != core::Operand::Kind::Global)
        return;
      core::GlobalId id{store->address.id};
      if (!program.globals[id].shape && program.globals[id].provider == core::Provider::Case &&
          llvm::any_of(program.entries, [&](const core::Entry& other) {
            return other.function != entry.function &&
                   llvm::is_contained(core::reachOf(program, other).globals, id);
          }))
        channel = id;
    });
  return channel;
}

class Prover {
public:
  Prover(const Task& task, smt::Engine& engine, Preferences& preferences)
      : task(task), engine(engine), deadline(threadSeconds() + task.seconds) {
    strategy.options.preferred = preferences;
    if (const llvm::Module* module = task.left.irModule())
      doubts = doubtsBetween(*module, task.right.irModule(), task.interface, task.entry);
    else if (const llvm::Module* right = task.right.irModule(); right && !task.isStage)
      doubts.ofProof = unprovedPromiseOf(*right, task.interface, task.entry);
    // A closed case has one path, which generalising can only lose.
    strategy.joins = !task.entry.isMain;
    if (task.entry.isMain)
      strategy.bounds.recursion = depthLimit;
  }

  Conclusion run() {
    attemptAll();
    if (isOpen())
      tryExploredPaths();
    // Without writes by the environment nothing is proved, but a path can say all that happens.
    if (isOpen() && hasDiffered && std::exchange(overwritesWatches, false))
      attemptAll();
    if (conclusion.counterexample && conclusion.verdict != Verdict::Refuted)
      conclude(Verdict::Unknown, "the two sides differ under a rule that is not settled");
    return std::move(conclusion);
  }

  Strategy strategy;

private:
  bool isOpen() const {
    return conclusion.verdict != Verdict::Proved && conclusion.verdict != Verdict::Refuted;
  }

  void attemptAll() {
    for (unsigned attempts = 1; attempt() && attempts < attemptLimit; ++attempts)
      strategy.joins &= attempts + 2 < attemptLimit;
  }

  /// False, since it ends the attempts.
  bool conclude(Verdict verdict, std::string reason = {}) {
    conclusion.verdict = verdict;
    conclusion.reason = std::move(reason);
    return false;
  }

  /// True if the strategy has changed and is worth another attempt.
  bool attempt() {
    Terms terms;
    smt::Solver solver(engine, terms, task.keepsObligations, effort);
    PathContext pathContext(task.interface, terms, solver);
    pathContext.overwritesWatches = overwritesWatches;
    // Some time is kept for a bounded result.
    double now = threadSeconds();
    Outcome outcome = Checker(pathContext, task.left, task.right, task.entry, strategy)
                          .check(strategy.joins ? now + ((deadline - now) * 3 / 4) : deadline);
    hasDiffered |= outcome.kind == Outcome::Kind::Differs;
    std::optional<Witness> witness;
    if (outcome.kind == Outcome::Kind::Differs || outcome.kind == Outcome::Kind::StopReason)
      witness =
          pathContext.history.witness(outcome.historyStep, terms, solver, pathContext.typeSets);
    conclusion.cutPoints = outcome.cutPoints;
    conclusion.queries += solver.queries();
    conclusion.obligations = solver.obligations();

    if (outcome.kind == Outcome::Kind::Closed &&
        overwritesWatches != task.interface.program.showsMemory)
      return false;
    if (outcome.kind == Outcome::Kind::Closed)
      return closed(outcome);
    if (strategy.bounds.pairsSpins && !witness)
      return false;
    if (outcome.kind == Outcome::Kind::Exhausted)
      return exhausted(outcome);
    if (witness && outcome.kind == Outcome::Kind::Differs) {
      bool hasLearnt = confirmWithSeeds(*witness);
      if (conclusion.counterexample || hasLearnt)
        return !conclusion.counterexample;
    }
    // The bounded result stands.
    if (strategy.bounds.pairsSpins)
      return false;
    if (outcome.kind == Outcome::Kind::StopReason)
      conclude(outcome.stopReason.status == Status::Unsupported ? Verdict::Unsupported
                                                                : Verdict::Unknown,
               outcome.stopReason.reason +
                   (outcome.stopReason.status == Status::Unsupported ? " is not modelled" : ""));
    else
      conclude(Verdict::Unknown,
               solver.timedOut() ? "Z3 gave no answer within its limit" : whyNotConfirmed);
    if (refine(outcome, pathContext.history))
      return true;
    return solver.timedOut() && threadSeconds() < deadline &&
           std::exchange(effort, greatEffort) != greatEffort;
  }

  bool closed(const Outcome& outcome) {
    if (!outcome.doubt.empty() || !doubts.ofProof.empty())
      return conclude(Verdict::Unknown, doubts.ofProof.empty() ? outcome.doubt : doubts.ofProof);
    if (!outcome.bounds.empty()) {
      conclude(Verdict::Bounded, fmt::format("{}", fmt::join(outcome.bounds, ", and ")));
      if (std::exchange(strategy.bounds.pairsSpins, true))
        return false;
      strategy.bounds.rounds = 2;
      return true;
    }
    if (const core::Program& program = task.interface.program;
        program.showsMemory && !task.entry.isMain)
      if (std::optional<core::GlobalId> channel = privateChannelOf(program, task.entry))
        return conclude(Verdict::Bounded,
                        "no other entry reads " + program.globals[*channel].name + " afterwards");
    if (!outcome.sawUndefined)
      return conclude(Verdict::Proved);
    if (!outcome.sawDefined)
      return conclude(Verdict::Unknown, "every path has undefined behaviour");
    // As in a check, a call that only undefined paths reach has not been looked at.
    if (const machine::Code* code = task.left.coreCode())
      if (std::optional<paths::StopReason> stopReason =
              paths::explore(*code, task.entry).stopReason;
          stopReason && stopReason->status == Status::Undefined)
        return conclude(Verdict::Unknown, "undefined behaviour: " + stopReason->reason);
    return conclude(Verdict::Proved);
  }

  bool exhausted(const Outcome& outcome) {
    if (std::exchange(strategy.joins, false))
      return true;
    if (outcome.eventsSettled == 0)
      return conclude(Verdict::Unknown, fmt::format("no result within {} s", task.seconds));
    return conclude(Verdict::Bounded,
                    fmt::format("only the first {} events of each path are looked at{}{}",
                                outcome.eventsSettled, outcome.bounds.empty() ? "" : ", and ",
                                fmt::join(outcome.bounds, ", and ")));
  }

  bool refine(const Outcome& outcome, const History& history) {
    std::vector<uint64_t> joins = history.joinsBefore(outcome.historyStep);
    size_t before = strategy.precise.size();
    strategy.precise.insert(joins.begin(), joins.end());
    if (strategy.precise.size() != before)
      return true;
    if (!joins.empty() && outcome.kind == Outcome::Kind::Differs &&
        strategy.options.reversesOrder) {
      strategy.options.reversesOrder = false;
      return std::exchange(strategy.joins, false);
    }
    return outcome.kind == Outcome::Kind::Differs && task.left.coreCode() &&
           !std::exchange(hasTriedBothOrders, true) && (strategy.options.reversesOrder = true);
  }

  /// True if the left side has been taught another use of its latitude.
  bool confirmWithSeeds(Witness witness) {
    for (; witness.path.seed < seedCount && !conclusion.counterexample; ++witness.path.seed)
      if (confirm(witness))
        return true;
    return false;
  }

  bool confirm(const Witness& witness) {
    const machine::Code* code = task.left.coreCode();
    if (!code) {
      compareWithIr(witness);
      return false;
    }
    ConcreteRun observed =
        replay(task.right, Side::Right, task.interface, task.entry, witness, engine);
    if (observed.fault && observed.fault->status != Status::Undefined)
      return false;
    judge::Habits habits;
    for (auto [point, option] : strategy.options.preferred)
      habits.learn(point, option);
    judge::Judge judge(*code);
    judge.select(task.entry, witness.path);
    judge::Judgement judgement = judge.judge(observed.trace, habits);
    if (judgement.outcome == judge::Judgement::Outcome::Wrong) {
      judge::Diagnosis diagnosis =
          judge::diagnose(*code, task.entry, witness.path, observed.trace, judgement, habits);
      note(witness, observed, std::move(diagnosis));
    } else if (judgement.stopReason) {
      whyNotConfirmed = "the two sides may differ on a path that cannot be judged: " +
                        judgement.stopReason->reason;
    }
    bool hasLearnt = false;
    for (auto& [point, option] : strategy.options.preferred) {
      uint32_t habit = habits.optionFor({machine::Choice::Kind::Option, point, none});
      hasLearnt |= std::exchange(option, habit) != habit;
    }
    return hasLearnt;
  }

  /// IR has no latitude, so one run of it decides.
  void compareWithIr(const Witness& witness) {
    std::optional<Parting> parting =
        firstDifference(task.left, task.right, task.interface, task.entry, witness, engine);
    if (!parting || (parting->hasFailedAllocation && !doubts.hasSameAllocations))
      return;
    if (!doubts.ofRefutation.empty()) {
      whyNotConfirmed = doubts.ofRefutation;
      return;
    }
    judge::Diagnosis diagnosis{.summary = parting->summary, .isRuleKnown = false};
    diagnosis.expected.events = std::move(parting->left.events);
    note(witness, parting->right, std::move(diagnosis));
  }

  void note(const Witness& witness, const ConcreteRun& observed, judge::Diagnosis diagnosis) {
    if (observed.fault && diagnosis.symptom == judge::Symptom::Crash)
      diagnosis.summary = "undefined behaviour in the IR: " + observed.fault->reason;
    else if (diagnosis.symptom == judge::Symptom::WrongValue &&
             llvm::is_contained(observed.showsUndefined, true))
      diagnosis.summary += " (poison or undef)";
    if (diagnosis.settled)
      conclude(Verdict::Refuted);
    if (diagnosis.settled || !conclusion.counterexample)
      conclusion.counterexample = {witness.path, observed.trace, std::move(diagnosis)};
  }

  /// The paths that a check would run may still refute what could not be proved.
  void tryExploredPaths() {
    const machine::Code* code = task.left.coreCode();
    if (!code)
      return static_cast<void>(confirmWithSeeds({}));
    double end = std::max(deadline, threadSeconds() + (task.seconds / 4));
    for (const paths::Path& path : paths::explore(*code, task.entry).paths)
      if (conclusion.verdict != Verdict::Refuted && threadSeconds() < end)
        confirm({path});
  }

  const Task& task;
  smt::Engine& engine;
  double deadline;
  Conclusion conclusion;
  Doubts doubts;
  unsigned effort = smt::Solver::usualEffort;
  bool hasTriedBothOrders = false;
  bool overwritesWatches = task.interface.program.showsMemory;
  bool hasDiffered = false;
  std::string whyNotConfirmed = "no relation was found, and no path on which the two sides differ";
};

} // namespace

Conclusion prove(const Task& task, smt::Engine& engine, Preferences& preferences) {
  Prover prover(task, engine, preferences);
  Conclusion conclusion = prover.run();
  if (conclusion.verdict == Verdict::Proved)
    preferences = std::move(prover.strategy.options.preferred);
  return conclusion;
}

} // namespace unwindle::proof
