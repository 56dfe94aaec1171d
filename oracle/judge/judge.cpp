#include "oracle/judge/judge.h"

#include <llvm/ADT/DenseSet.h>

#include <deque>
#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>

namespace unwindle::judge {

using namespace core;
using machine::Machine;
using machine::none;
using machine::Status;

namespace {

constexpr size_t waitingStateLimit = 5'000;
constexpr uint64_t searchStepLimit = 1'000'000'000;
constexpr size_t nearestKept = 8;

/// Lets the machine run for as long as it does what was observed.
class Follower final : public machine::Observer {
public:
  Follower(Matcher matcher, const paths::Path& path, machine::EventLog* log = nullptr)
      : matcher(std::move(matcher)), path(&path), log(log) {}

  bool see(const machine::Event& event, const Machine& state) override {
    if (log)
      log->add(event);
    if (matcher.accept(event, &state))
      return true;
    if (event.kind == EventKind::Call || event.kind == EventKind::Output)
      refusedAt = state.callSite();
    return false;
  }
  Decision decide(const machine::Question& question, const Machine& state) override {
    return path->decide(state.loadedCode(), question.callee, question.nth);
  }

  Matcher matcher;
  uint64_t refusedAt = 0;

private:
  const paths::Path* path;
  machine::EventLog* log;
};

/// Breadth first, so that executions whose choices made no difference meet again and merge.
class Search {
public:
  Search(const Trace& observed, Habits& habits, size_t forkLimit)
      : observed(observed), habits(habits), forkLimit(forkLimit) {}

  Judgement run(Machine start, Follower follower) {
    waiting.push_back({std::move(start), std::move(follower), none});
    while (!waiting.empty()) {
      State state = std::move(waiting.front());
      waiting.pop_front();
      uint64_t before = state.machine.stepsTaken();
      Status status = state.machine.run(state.follower);
      steps += state.machine.stepsTaken() - before;
      if (status == Status::Finished) {
        learnFrom(state.lastPick);
        return {};
      }
      if (waiting.size() > waitingStateLimit || picks.size() > forkLimit || steps > searchStepLimit)
        return notJudged({Status::OverLimit, "too many permitted executions to try them all",
                          state.machine.location()});
      if (status == Status::Choosing)
        fork(std::move(state));
      else if (status == Status::Dismissed)
        noteDeadEnd(state);
      else if (status != Status::Impossible)
        noteStop(state, status);
    }
    Judgement judgement = stopReason ? notJudged(*stopReason) : wrong();
    judgement.followed = stopReason ? furthestStop : judgement.followed;
    return judgement;
  }

private:
  struct State {
    Machine machine;
    Follower follower;
    uint32_t lastPick;
  };
  struct Pick {
    uint32_t previous;
    uint32_t option;
    uint64_t site;
  };
  struct DeadEnd {
    size_t position;
    uint32_t lastPick;
    uint64_t site;
    bool overlap;
  };

  static Judgement notJudged(paths::StopReason why) {
    return {Judgement::Outcome::NotJudged, std::move(why)};
  }

  void fork(State state) {
    uint64_t fingerprint =
        mix(state.machine.fingerprint(), state.follower.matcher.fingerprint(state.machine));
    if (!seen.insert(fingerprint >> 1).second)
      return;
    machine::Choice choice = state.machine.choice();
    uint32_t habit = habits.optionFor(choice);
    auto take = [&](State& next, uint32_t turn) {
      uint32_t option = (habit + turn) % choice.options;
      picks.push_back({next.lastPick, option, choice.site});
      next.lastPick = picks.size() - 1;
      next.machine.choose(option);
    };
    for (uint32_t turn = 0; turn + 1 < choice.options; ++turn)
      take(waiting.emplace_back(state), turn);
    take(waiting.emplace_back(std::move(state)), choice.options - 1);
  }

  void noteStop(const State& state, Status status) {
    furthestStop = std::max(furthestStop, state.follower.matcher.position());
    if (!stopReason || stopReason->isUnspecified)
      stopReason = {status, state.machine.reason(), state.machine.location(),
                    state.machine.isUnspecified()};
  }

  void noteDeadEnd(const State& state) {
    size_t position = state.follower.matcher.position();
    hazards |= state.machine.hazards();
    if (std::optional<std::string> why = whyCutShort(observed, position))
      stopReason = {Status::OverLimit, *why, state.machine.location()};
    if (observed[position].kind == EventKind::FailedAllocation &&
        state.machine.mayHaveOtherAllocations() && !stopReason)
      stopReason = {Status::Unsupported, "a failed allocation inside the library",
                    state.machine.location(), true};
    if (state.machine.hasUsedUnspecified())
      stopReason = {Status::OverLimit,
                    "it depends on an unspecified value, such as padding or the magnitude of "
                    "memcmp, and the compiler may have another",
                    state.machine.location()};
    auto place =
        llvm::find_if(deadEnds, [&](const DeadEnd& end) { return end.position < position; });
    deadEnds.insert(place, {position, state.lastPick, state.follower.refusedAt,
                            state.follower.matcher.sawOverlap()});
    if (deadEnds.size() > nearestKept)
      deadEnds.pop_back();
  }

  void learnFrom(uint32_t lastPick) {
    for (uint32_t pick = lastPick; pick != none; pick = picks[pick].previous)
      habits.learn(picks[pick].site, picks[pick].option);
  }

  Judgement wrong() {
    if (deadEnds.empty())
      return notJudged({Status::Impossible, "no execution of the case is possible", {}});
    Judgement judgement{.outcome = Judgement::Outcome::Wrong,
                        .sawOverlap = deadEnds[0].overlap,
                        .hazards = hazards,
                        .followed = deadEnds[0].position};
    for (const DeadEnd& end : deadEnds) {
      Choices& choices = judgement.nearest.emplace_back();
      for (uint32_t pick = end.lastPick; pick != none; pick = picks[pick].previous)
        choices.push_back(picks[pick].option);
      std::ranges::reverse(choices);
    }
    const Trace::Item& instead = observed[deadEnds[0].position];
    judgement.symptom =
        deadEnds[0].site != 0 ? deadEnds[0].site : mix(indexOf(instead.kind), instead.id);
    return judgement;
  }

  const Trace& observed;
  Habits& habits;
  size_t forkLimit;
  std::deque<State> waiting;
  std::vector<Pick> picks;
  llvm::DenseSet<uint64_t> seen;
  std::vector<DeadEnd> deadEnds;
  std::optional<paths::StopReason> stopReason;
  size_t furthestStop = 0;
  uint64_t steps = 0;
  machine::Hazards hazards = 0;
};

} // namespace

std::optional<std::string> whyCutShort(const Trace& observed, size_t position) {
  const Trace::Item& item = observed[position];
  if (item.kind != EventKind::End || item.id < indexOf(Ending::Timeout))
    return std::nullopt;
  if (item.id == indexOf(Ending::Timeout))
    return "the native run timed out, ran out of memory or stack, or was left out after many "
           "timeouts or crashes";
  std::string name = llvm::demangle(observed.textOf(item));
  if (item.id == indexOf(Ending::ForbiddenCall))
    return fmt::format("the native run was stopped at a forbidden system call{}",
                       name.empty() ? "" : ", '" + name + "'");
  if (name.empty())
    return "the native run needed a definition that the environment cannot make";
  return fmt::format("the native run was stopped at a call of '{}', which is not modelled", name);
}

void Judge::select(const Entry& newEntry, const paths::Path& newPath,
                   const machine::EventLog* permitted) {
  entry = &newEntry;
  path = &newPath;
  givenTrace = permitted;
  foundTraces.clear();
}

Judgement Judge::judge(const Trace& observed, Habits& habits) {
  auto isObserved = [&](const machine::EventLog& known) { return matches(observed, known); };
  if (llvm::any_of(foundTraces, isObserved) || (givenTrace && isObserved(*givenTrace)) ||
      matchesHabits(observed, habits))
    return {};
  // A fault that shows in the calls is told by them.
  Judgement judgement = search(observed, habits, false);
  if (judgement.outcome != Judgement::Outcome::Right || !code.program.showsMemory)
    return judgement;
  if (matchesHabits(observed, habits))
    return {};
  judgement = search(observed, habits, true);
  judgement.isOfMemory = true;
  return judgement;
}

bool Judge::matches(const Trace& observed, const machine::EventLog& permitted) const {
  Matcher matcher(observed, lifetimes);
  bool hasEnded = false;
  permitted.replay([&](const machine::Event& event) {
    bool isAccepted = matcher.accept(event);
    hasEnded = isAccepted && event.kind == EventKind::End;
    return isAccepted;
  });
  return hasEnded;
}

bool Judge::matchesHabits(const Trace& observed, const Habits& habits) {
  scratchTrace.clear();
  Follower follower({observed, lifetimes}, *path, &scratchTrace);
  scratch.start(*entry);
  Status status = scratch.run(follower);
  for (; status == Status::Choosing; status = scratch.run(follower))
    scratch.choose(habits.optionFor(scratch.choice()));
  if (status == Status::Finished)
    foundTraces.push_back(scratchTrace);
  return status == Status::Finished;
}

Judgement Judge::search(const Trace& observed, Habits& habits, bool seesMemory) const {
  Machine start(code);
  start.start(*entry);
  return Search(observed, habits, forkLimit)
      .run(std::move(start), Follower({observed, lifetimes, seesMemory}, *path));
}

} // namespace unwindle::judge
