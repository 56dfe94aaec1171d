#include "lowering/proof/checker.h"

#include "lowering/proof/environment.h"
#include "lowering/system/process.h"

namespace unwindle::proof {

using machine::Status;

namespace {

constexpr size_t nodeLimit = 400'000;
// States of one cut point that are kept apart before their flags become variables.
constexpr size_t variantLimit = 8;
constexpr size_t preciseVariantLimit = 96;
constexpr uint32_t inventiveJoins = 12;
constexpr uint32_t runsBetweenClocks = 64;

struct OutOfTime {};

/// Moves on to the next way through the picks. False after the last.
bool advance(Script& script, Script& firsts) {
  firsts.append(script.begin() + firsts.size(), script.end());
  for (; !script.empty(); script.pop_back(), firsts.pop_back())
    if (Pick& last = script.back(); last.options > 1) {
      last.taken = (last.taken + 1) % last.options;
      if (last.taken != firsts.back().taken)
        return true;
    }
  return false;
}

} // namespace

Checker::Checker(PathContext& pathContext, Program& leftProgram, Program& rightProgram,
                 const core::Entry& entry, Strategy& strategy)
    : pathContext(pathContext), entry(entry), strategy(strategy),
      left(leftProgram.runner(pathContext, Side::Left, entry, strategy.options)),
      right(rightProgram.runner(pathContext, Side::Right, entry, strategy.options)),
      refinement(pathContext, *left, *right), relation(pathContext, left->hasUndef()) {
  left->bounds = right->bounds = strategy.bounds;
}

Checker::Outcome Checker::check(double until) {
  deadline = until;
  try {
    expand(nullptr);
    while (outcome.kind == Outcome::Kind::Closed && !waiting.empty()) {
      Node* node = waiting.top().node;
      waiting.pop();
      if (!std::exchange(node->isWaiting, false))
        continue;
      outcome.eventsSettled = node->depth;
      if (nodes.size() > nodeLimit)
        throw OutOfTime{};
      expand(node);
    }
  } catch (const OutOfTime&) {
    outcome.kind = Outcome::Kind::Exhausted;
  } catch (machine::Fault& fault) {
    outcome.kind = Outcome::Kind::Closed;
    fail(Outcome::Kind::StopReason, HistoryStep::Start,
         {Status::Unsupported, std::move(fault.reason)});
  }
  outcome.cutPoints = cutPoints.size();
  if (outcome.doubt.empty())
    outcome.doubt = left->doubt.empty() ? right->doubt : left->doubt;
  return outcome;
}

bool Checker::fail(Outcome::Kind kind, HistoryStep historyStep, machine::Fault stopReason) {
  // The first failure is that of the options that the left side prefers.
  if (outcome.kind == Outcome::Kind::Closed) {
    outcome.kind = kind;
    outcome.historyStep = historyStep;
    outcome.stopReason = std::move(stopReason);
  }
  return false;
}

/// Takes every step from a state, or from the start.
void Checker::expand(const Node* node) {
  pathContext.beginCutPoint();
  Script script;
  Script firsts;
  do {
    State state = node ? node->state : State{};
    pathContext.follow(state, script);
    if (node)
      answer(pathContext, entry, {left.get(), right.get()}, node->halt);
    else
      startEntry(pathContext, entry, {left.get(), right.get()});
    strategy.options.chosenOnRight.clear();
    Halt observed = right->run();
    if (observed.kind == Halt::Kind::Bound)
      outcome.bounds.insert(observed.fault.reason);
    else if ((observed.kind != Halt::Kind::Fault || observed.fault.status != Status::Impossible) &&
             !followLeft(state, observed, {}))
      return;
  } while (advance(script, firsts));
  uint32_t depth = node ? node->depth + 1 : 1;
  for (Arrival& arrival : arrivals)
    arrive(std::move(arrival), depth);
  arrivals.clear();
}

/// Whether the left side can do what was observed, on every way that begins with the script.
bool Checker::followLeft(const State& from, const Halt& observed, Script script) {
  size_t given = script.size();
  size_t arrived = arrivals.size();
  bool holds = runLeft(from, observed, script);
  for (; script.size() > given; script.pop_back()) {
    Pick first = script.back();
    // Another branch must hold too. Another option is needed only if this one has failed.
    for (uint32_t turn = 1; turn < first.options && holds != first.isFree; ++turn) {
      Outcome failure;
      if (first.isFree) {
        arrivals.resize(arrived);
        failure = outcome;
        outcome.kind = Outcome::Kind::Closed;
      }
      script.back().taken = (first.taken + turn) % first.options;
      holds = followLeft(from, observed, script);
      if (first.isFree && !holds)
        outcome = failure;
    }
  }
  return holds;
}

bool Checker::runLeft(const State& from, const Halt& observed, Script& script) {
  if (++runs % runsBetweenClocks == 0) {
    system::throwIfInterrupted();
    if (threadSeconds() > deadline)
      throw OutOfTime{};
  }
  State state = from;
  pathContext.follow(state, script);
  strategy.options.copied = 0;
  Halt expected = left->run();
  if (expected.kind == Halt::Kind::Bound) {
    outcome.bounds.insert(expected.fault.reason);
    return true;
  }
  if (expected.kind == Halt::Kind::Fault && expected.fault.status == Status::Undefined) {
    outcome.sawUndefined = true;
    return true;
  }
  for (const Halt* halt : {&std::as_const(expected), &observed})
    if (halt->kind == Halt::Kind::Fault &&
        (halt->fault.status == Status::Unsupported || halt->fault.status == Status::OverLimit))
      return fail(Outcome::Kind::StopReason, state.historyStep, halt->fault);
  if (!refinement.holds(expected, observed))
    return fail(Outcome::Kind::Differs, state.historyStep);
  if (outcome.doubt.empty())
    outcome.doubt = refinement.doubtAbout(expected, observed);
  if (expected.isEnd()) {
    outcome.sawDefined = true;
    return true;
  }
  left->forgetDead();
  right->forgetDead();
  relation.tidy(state);
  arrivals.push_back({std::move(state), expected.kind});
  return true;
}

void Checker::enqueue(Node& node) {
  if (std::exchange(node.isWaiting, true))
    return;
  Waiting next{{node.depth}, &node};
  if (strategy.joins) {
    Script unused;
    pathContext.follow(node.state, unused);
    next.progress = left->progress();
  }
  waiting.push(std::move(next));
}

bool Checker::absorb(Node& node, const State& state, bool takesFlags, uint64_t key) {
  std::optional<State> joined =
      relation.join(node.state, state, {takesFlags, node.joins < inventiveJoins}, key);
  if (!joined || joined->historyStep == node.state.historyStep)
    return joined.has_value();
  node.state = std::move(*joined);
  ++node.joins;
  node.isWide |= takesFlags;
  enqueue(node);
  return true;
}

void Checker::arrive(Arrival arrival, uint32_t depth) {
  const State& state = arrival.state;
  uint64_t key = core::mix(state.left.hash(), state.right.hash()) >> 1;
  llvm::SmallVector<Node*, 2>& variants = cutPoints[key];
  llvm::SmallVector<Node*, 8> alike;
  for (Node* node : llvm::reverse(llvm::ArrayRef(variants).take_back(preciseVariantLimit)))
    if (node->state.left.isAt(state.left) && node->state.right.isAt(state.right)) {
      if (relation.covers(node->state, state)) {
        outcome.sawDefined |= node->depth < depth && !node->isWaiting;
        return;
      }
      alike.push_back(node);
    }

  if (strategy.joins) {
    bool isPrecise = strategy.precise.contains(key);
    for (Node* node : alike)
      if ((node->isWide || !isPrecise) && absorb(*node, state, node->isWide, key))
        return;
    if (alike.size() >= (isPrecise ? preciseVariantLimit : variantLimit))
      for (Node* node : alike) {
        if (!absorb(*node, state, true, key))
          continue;
        for (Node* other : alike)
          if (other != node && other->isWaiting && absorb(*node, other->state, true, key)) {
            other->isWaiting = false;
            llvm::erase(variants, other);
          }
        return;
      }
  }
  Node& node = nodes.emplace_back(
      Node{.state = std::move(arrival.state), .depth = depth, .halt = arrival.halt});
  variants.push_back(&node);
  enqueue(node);
}

} // namespace unwindle::proof
