#include "oracle/paths/explore.h"
#include "oracle/core/walk.h"
#include "oracle/paths/cleanup_log.h"
#include "oracle/paths/reached_calls.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>
#include <array>
#include <deque>
#include <fmt/format.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace unwindle::paths {

using namespace core;
using machine::Machine;
using machine::Point;
using machine::Question;
using machine::Status;

namespace {

/// Candidates are tried in this order.
enum class Tier : uint8_t { NewBranchOrThrow, NewType, NewSecondThrow, Combination, Count };

constexpr unsigned attemptsPerComparison = 4;
constexpr unsigned overLimitPathsTolerated = 3;
constexpr uint64_t largestTameNumber = 10'000;

uint64_t hashOf(const Path& path) {
  uint64_t hash = path.seed;
  for (const auto& [callee, nth, decision] : path.overrides)
    hash += mix(mix(mix(indexOf(callee), nth), decision.thrown), decision.number) +
            mix(decision.writes, decision.repeats) * nth;
  return hash >> 1;
}

/// Each run proposes the paths that differ from it in one later decision. That walks the tree of
/// decisions without repeats, and the tiers put what is new first.
class Explorer final : machine::Observer {
public:
  Explorer(const machine::Code& code, const Entry& entry, uint32_t budget, size_t roomForTraces)
      : code(code), entry(entry), budget(budget), roomForTraces(roomForTraces), machine(code) {}

  Exploration explore() {
    run({});
    while (hasBudget()) {
      std::optional<Candidate> candidate = nextCandidate();
      if (!candidate)
        break;
      run(std::move(*candidate));
    }
    result.exhaustive = !sampled && !valuesMatter && !nextCandidate();
    for (uint64_t seed = 1; !result.exhaustive && hasBudget() && decisionsMade != 0; ++seed) {
      randomState = seed;
      run({{seed, {}}});
    }
    return finish();
  }

  Exploration follow(const Path& path) {
    run({path, machine::none});
    Exploration one = finish();
    one.unreachedLines.clear();
    return one;
  }

private:
  struct Candidate {
    Path path;
    uint32_t firstFree = 0; ///< Decisions before this one belong to other candidates.
    std::optional<uint64_t> soughtOutcome = {};
  };
  /// One that was undefined, or cut at the limit on calls.
  struct UnfinishedRun {
    StopReason stopReason;
    std::vector<Point> calls = {};
    std::vector<Point> points = {};
  };
  struct Made {
    CalleeId callee;
    uint32_t nth;
    Decision decision;
    bool overridden;
    std::optional<Value> number;
  };

  bool hasBudget() const {
    return result.paths.size() < budget && runs < uint64_t{2} * budget &&
           overLimitPaths < overLimitPathsTolerated;
  }

  bool hasRoomForTrace() const { return trace.bytes() < roomForTraces; }

  std::optional<Candidate> nextCandidate() {
    for (std::deque<Candidate>& queue : queues) {
      if (&queue == &queues.back() && sampled)
        break;
      while (!queue.empty()) {
        Candidate candidate = std::move(queue.front());
        queue.pop_front();
        if (!candidate.soughtOutcome || !outcomesSeen.contains(*candidate.soughtOutcome))
          return candidate;
      }
    }
    return std::nullopt;
  }

  void run(Candidate candidate) {
    current = std::move(candidate);
    made.clear();
    callsOfRun.clear();
    trace.clear();
    hasNumbers = isCut = isProvoked = false;
    lastRaise = 0;
    eventCalls = 0;
    ++runs;
    machine.start(entry);
    Status status = machine.run(*this);
    for (; status == Status::Choosing; status = machine.run(*this))
      machine.choose(0);
    decisionsMade += made.size();
    cleanups.endRun(status == Status::Finished);
    if (machine.hasReadMadeUpNull())
      result.leftOut = "a pointer that is not null inside an object that the environment makes";

    if (status == Status::Finished) {
      reached.add(callsOfRun.getArrayRef());
      hasEndedPath |= !isCut && !isProvoked;
      // What was kept for the sake of a comparison may not have been reached.
      if (current.soughtOutcome)
        std::erase_if(current.path.overrides, [&](const Override& given) {
          return llvm::none_of(made, [&](const Made& call) {
            return call.callee == given.callee && call.nth == given.nth;
          });
        });
      result.paths.push_back(std::move(current.path));
      result.hazards.push_back(machine.hazards());
      result.traces.push_back(hasRoomForTrace() ? trace : machine::EventLog());
      roomForTraces -= result.traces.back().bytes();
      return;
    }
    StopReason stopReason{status, machine.reason(), machine.location(), machine.isUnspecified()};
    if (status == Status::Unsupported && stopReason.isUnspecified) {
      result.leftOut = stopReason.reason;
      unfinishedRuns.push_back({stopReason, callsOfRun.getArrayRef().vec(), machine.points()});
      return;
    }
    if (status == Status::Undefined) {
      ++result.undefinedPaths;
      // A case need not allow for all that an environment can do.
      if (isProvoked && hasEndedPath)
        return;
      unfinishedRuns.push_back(
          {stopReason, callsOfRun.getArrayRef().vec(),
           stopReason.isUnspecified ? std::vector<Point>() : machine.points()});
      return;
    }
    sampled = true;
    // A limit that only our own wild number runs into says nothing about the case.
    if (status == Status::OverLimit && !result.paths.empty() &&
        llvm::any_of(current.path.overrides, [](const Override& given) {
          return given.decision.fixed && given.decision.number > largestTameNumber;
        }))
      return;
    overLimitPaths += status == Status::OverLimit ? 1 : 0;
    if (!result.stopReason)
      result.stopReason = std::move(stopReason);
  }

  // An event that only unfinished paths reach, or would have gone on to, has not been checked.
  Exploration finish() {
    for (const UnfinishedRun& run : unfinishedRuns)
      if (!result.stopReason && (!hasEndedPath || !reached.covers(run.calls) ||
                                 llvm::any_of(run.points, [&](Point point) {
                                   return !reached.missedAfter(point).empty();
                                 })))
        result.stopReason = run.stopReason;
    result.exhaustive &= result.leftOut.empty();
    result.situations = cleanups.situations();
    result.unreachedLines = reached.missedAfter(code.bodies[entry.function].start);
    // The body of a coroutine is a function of its own.
    forEachStatement(code.program.functions[entry.function].body, [&](const Statement& statement) {
      const auto* call = std::get_if<Call>(&statement.node);
      if (call && call->callee.kind == Operand::Kind::Function &&
          code.program.functions[FunctionId{call->callee.id}].resumable)
        result.unreachedLines = reached.missedAfter(code.bodies[FunctionId{call->callee.id}].start);
    });
    return std::move(result);
  }

  bool see(const machine::Event& event, const Machine& state) override {
    eventCalls += event.kind == EventKind::Call ? 1 : 0;
    if (event.kind == EventKind::End && event.id == indexOf(Ending::Cut)) {
      sampled = true;
      // A function that may not return cuts a path too, and nothing comes after that.
      isCut = eventCalls >= callLimit;
      if (isCut)
        noteCut(state);
    }
    if (hasRoomForTrace())
      trace.add(event);
    return true;
  }

  // The call at which it is cut has been announced, and is not made.
  void noteCut(const Machine& state) {
    UnfinishedRun& run =
        unfinishedRuns.emplace_back(StopReason{Status::OverLimit, pastCallLimit(), entry.location});
    run.points = state.points();
    if (isLastCallNew)
      run.calls = {callsOfRun.pop_back_val()};
  }

  bool cleanupStarts(Point site, bool /*unwinding*/) override {
    cleanups.note(site, machine.departureOver(site));
    return true;
  }

  void calls(Point site) override {
    isLastCallNew = !reached.covers(site) && callsOfRun.insert(site);
  }

  Decision decide(const Question& question, const Machine& state) override {
    bool isCall = question.kind == Question::Kind::Call;
    if (randomState != 0 && isCall)
      decideAtRandom(question, state);
    Decision seeded =
        defaultDecision(current.path.seed, code.keyHashes[question.callee], question.nth);
    Decision decision = current.path.overrule(seeded, question.callee, question.nth);
    made.emplace_back(question.callee, question.nth, decision, decision != seeded,
                      isCall ? numberSupplied(question.supplies, decision) : std::nullopt);
    hasNumbers |= made.back().number.has_value();
    isProvoked |= decision.writes != 0 || decision.repeats != 0 || (!isCall && decision.fixed);
    valuesMatter |=
        question.suppliesMore ||
        isSampled(decision.throws() ? shapeOfThrown(decision) : shapeOf(question.supplies)) ||
        (question.supplies && question.supplies->kind == ParameterKind::Text);
    if (randomState == 0 && made.size() > current.firstFree)
      isCall ? proposeAlternatives(question, decision, state) : proposeProvocation(question, state);
    return decision;
  }

  const Shape* shapeOf(const Parameter* param) const {
    return param && param->shape ? &code.program.shapes[*param->shape] : nullptr;
  }
  const Shape* shapeOfThrown(const Decision& decision) const {
    return &code.program.shapes[code.program.types[TypeId{decision.thrown}].shape];
  }

  /// Whether it has flags or pointers, whose values are not enumerated.
  static bool isSampled(const Shape* shape) {
    return shape && llvm::any_of(shape->cells, [](const Cell& cell) {
             return cell.type == Type::Bool || cell.fill == Fill::Null;
           });
  }

  /// The first number that a decision supplies, other than a bool result.
  std::optional<Value> numberSupplied(const Parameter* param, const Decision& decision) const {
    if (decision.throws())
      return firstNumber(shapeOfThrown(decision), decision);
    if (!param || param->type == Type::Bool)
      return std::nullopt;
    if (param->kind == ParameterKind::Scalar)
      return decision.value(0, Type::I64, param->mask);
    return firstNumber(shapeOf(param), decision);
  }

  static std::optional<Value> firstNumber(const Shape* shape, const Decision& decision) {
    if (shape)
      for (const Cell& cell : shape->cells)
        if (cell.fill == Fill::Decided)
          return decision.value(cell.offset, Type::I64, cell.mask);
    return std::nullopt;
  }

  /// One type for each way in which the handlers on the stack can sort them.
  const std::vector<uint32_t>& typesThatMatter(const Machine& state, uint64_t site) {
    auto [found, isNew] = typesAtSite.try_emplace(site);
    if (isNew) {
      llvm::SmallDenseSet<uint64_t> sortings;
      for (TypeId type : code.program.types.ids())
        if (code.program.types[type].environmentThrows &&
            sortings.insert(state.handlersFor(type) >> 1).second)
          found->second.push_back(indexOf(type));
    }
    return found->second;
  }

  llvm::SmallVector<uint32_t> typesFor(const Question& question, const Machine& state,
                                       uint64_t site) {
    if (!question.mayThrow && !question.mayRaise)
      return {};
    return llvm::filter_to_vector<12>(typesThatMatter(state, site), [&](uint32_t type) {
      return code.program.types[TypeId{type}].mayComeFrom(question.mayThrow, question.mayRaise);
    });
  }

  void proposeAlternatives(const Question& question, const Decision& taken, const Machine& state) {
    uint64_t site = state.callSite();
    size_t last = made.size() - 1;
    auto proposeNumber = [&](uint64_t number) {
      propose(Tier::NewBranchOrThrow, mix(site, number), last, {.fixed = true, .number = number});
    };
    if (const Parameter* param = question.supplies) {
      const Shape* shape = shapeOf(param);
      if (param->kind == ParameterKind::Scalar && param->type == Type::Bool) {
        Value value = taken.value(0, Type::Bool, allValues);
        novelties.insert(mix(site, value) >> 1);
        proposeNumber(1 - value);
      } else if (shape && std::ranges::count(shape->cells, Type::Bool, &Cell::type) != 0) {
        proposeNumber(0);
        proposeNumber(1);
      } else if (param->nullable) {
        proposeNumber(0);
      }
    }
    for (uint32_t earlier = 0; earlier < repeatableArguments; ++earlier)
      if ((question.repeatable >> earlier & 1) != 0)
        propose(Tier::NewType, mix(indexOf(question.callee), earlier), last,
                {.repeats = earlier + 1});
    // One write at each site is enough, since it is only a matter of numbers.
    if (uint64_t novelty = mix(~site, 1);
        question.writable != 0 && !novelties.contains(novelty >> 1))
      propose(Tier::NewSecondThrow, novelty, last, {.writes = question.writable});
    bool isSecond = state.isHandlingException();
    for (uint32_t type : typesFor(question, state, site)) {
      Tier first = type == 0 || code.program.types[TypeId{type}].code ? Tier::NewBranchOrThrow
                                                                      : Tier::NewType;
      propose(isSecond ? Tier::NewSecondThrow : first, mix(site, ~uint64_t{type}), last,
              {.thrown = type});
    }
  }

  /// An allocation that fails, or a second call after each way in which the first can end.
  void proposeProvocation(const Question& question, const Machine& state) {
    if (question.kind == Question::Kind::Allocation && question.supplies)
      propose(Tier::NewType, mix(~state.callSite(), 2), made.size() - 1, {.fixed = true});
    else if (question.kind == Question::Kind::Repetition && question.nth == 1)
      propose(Tier::NewSecondThrow, mix(~lastRaise, 3), made.size() - 1,
              {.fixed = true, .number = 1});
  }

  /// Queues the path that agrees with this run before decision `index`, and differs in it.
  void propose(Tier tier, uint64_t novelty, size_t index, Decision decision,
               std::optional<uint64_t> soughtOutcome = {}) {
    if (!novelties.insert(novelty >> 1).second)
      tier = Tier::Combination;
    if (tier == Tier::Combination && (sampled || pathsSeen.size() >= budget)) {
      sampled = true;
      return;
    }
    Candidate candidate{{}, static_cast<uint32_t>(index + 1), soughtOutcome};
    // A comparison is only reached again if what came between is kept.
    for (size_t other = 0; other < (soughtOutcome ? made.size() : index); ++other)
      if (const Made& kept = made[other]; kept.overridden && other != index)
        candidate.path.overrides.push_back(overrideFor(kept, kept.decision));
    candidate.path.overrides.push_back(overrideFor(made[index], decision));
    if (soughtOutcome)
      candidate.firstFree = made.size();
    if (pathsSeen.insert(hashOf(candidate.path)).second)
      queues[indexOf(tier)].push_back(std::move(candidate));
  }

  static Override overrideFor(const Made& call, Decision decision) {
    if (!decision.fixed)
      decision.number = 0;
    return {call.callee, call.nth, decision};
  }

  // Types that looked alike at the throw may part ways at the handlers around a rethrow.
  void raised(TypeId type, bool again, const Machine& state) override {
    lastRaise = state.callSite();
    if (!again || randomState != 0 || current.firstFree == machine::none)
      return;
    uint64_t site = state.callSite();
    uint64_t sorting = state.handlersFor(type);
    for (size_t index = 0; index < made.size(); ++index)
      if (made[index].decision.thrown == indexOf(type))
        for (uint32_t other : typesThatMatter(state, site))
          if (state.handlersFor(TypeId{other}) != sorting)
            propose(Tier::NewType, mix(site, ~uint64_t{other}), index, {.thrown = other});
  }

  // To flip a comparison, move a number that the environment supplied by the gap between its sides.
  void compared(Point site, Value left, Value right, bool outcome) override {
    uint64_t sought = uint64_t{site} << 1 | (outcome ? 0 : 1);
    outcomesSeen.insert(sought ^ 1);
    valuesMatter |= hasNumbers;
    if (!hasNumbers || randomState != 0 || outcomesSeen.contains(sought))
      return;
    auto supplier = llvm::find_if(llvm::reverse(made), [&](const Made& call) {
      return call.number == left || call.number == right;
    });
    if (supplier == made.rend())
      supplier = llvm::find_if(llvm::reverse(made), [](const Made& call) { return call.number; });
    unsigned& attempts = attemptsAt[sought];
    if (supplier->decision.throws() || attempts++ >= attemptsPerComparison)
      return;
    Value level = *supplier->number + (supplier->number == right ? left - right : right - left);
    for (Value number : {level, level + 1, level - 1})
      propose(Tier::NewBranchOrThrow, mix(mix(sought, number), attempts),
              made.rend() - supplier - 1, {.fixed = true, .number = number}, sought);
    if (interestingNumbers.size() < 64)
      interestingNumbers.push_back(level);
  }

  uint64_t randomBelow(uint64_t limit) {
    randomState = mix(randomState, 1) | 1;
    return (randomState >> 8) % limit;
  }

  // The throws are written into the path, so that its seed alone never throws.
  void decideAtRandom(const Question& question, const Machine& state) {
    uint64_t callsPerThrow = std::max<uint64_t>(decisionsMade / runs, 4) >> (current.path.seed % 2);
    if (state.isHandlingException())
      callsPerThrow = std::min<uint64_t>(callsPerThrow, 6);
    Decision decision;
    const Parameter* param = question.supplies;
    llvm::SmallVector<uint32_t> types;
    if ((question.mayThrow || question.mayRaise) && randomBelow(callsPerThrow) == 0)
      types = typesFor(question, state, state.callSite());
    if (!types.empty()) {
      decision.thrown = types[randomBelow(types.size())];
    } else if (param && param->nullable && randomBelow(4) == 0) {
      decision.fixed = true;
    } else if (param && param->kind == ParameterKind::Scalar && param->type != Type::Bool &&
               !interestingNumbers.empty() && randomBelow(6) == 0) {
      decision = {.fixed = true,
                  .number = interestingNumbers[randomBelow(interestingNumbers.size())]};
    } else {
      return;
    }
    current.path.overrides.push_back({question.callee, question.nth, decision});
  }

  const machine::Code& code;
  const Entry& entry;
  uint32_t budget;
  size_t roomForTraces;
  Machine machine;
  Exploration result;

  std::array<std::deque<Candidate>, indexOf(Tier::Count)> queues;
  llvm::DenseSet<uint64_t> novelties;
  llvm::DenseSet<uint64_t> pathsSeen;
  llvm::DenseSet<uint64_t> outcomesSeen;
  llvm::DenseMap<uint64_t, unsigned> attemptsAt;
  llvm::DenseMap<uint64_t, std::vector<uint32_t>> typesAtSite;
  std::vector<Value> interestingNumbers;
  ReachedCalls reached{code};
  CleanupLog cleanups{code};
  std::vector<UnfinishedRun> unfinishedRuns;
  bool hasEndedPath = false;
  bool sampled = false;
  bool valuesMatter = false;
  uint64_t runs = 0;
  uint64_t decisionsMade = 0;
  unsigned overLimitPaths = 0;

  // The current run.
  Candidate current;
  std::vector<Made> made;
  machine::EventLog trace;
  llvm::SetVector<Point> callsOfRun; ///< Those that no earlier path has made.
  bool hasNumbers = false;
  bool isCut = false;
  bool isLastCallNew = false;
  /// The environment has done more than return or throw.
  bool isProvoked = false;
  uint64_t lastRaise = 0;
  uint32_t eventCalls = 0;
  uint64_t randomState = 0; ///< Zero until the random paths begin.
};

} // namespace

Exploration explore(const machine::Code& code, const Entry& entry, uint32_t budget,
                    size_t roomForTraces) {
  return Explorer(code, entry, budget, roomForTraces).explore();
}

std::string pastCallLimit() {
  return fmt::format("a part of it comes only after the limit of {} calls of undefined functions",
                     callLimit);
}

Exploration follow(const machine::Code& code, const Entry& entry, const Path& path) {
  return Explorer(code, entry, 1, 0).follow(path);
}

} // namespace unwindle::paths
