// Registering cleanups, and running them on the way out of scopes. Where states have been joined,
// whether a cleanup is registered is a condition like any other.

#include "lowering/proof/core/core_runner.h"

namespace unwindle::proof {

using core::RunsOn;
using machine::Point;

bool CoreRunner::isEndingTemporary() {
  return llvm::any_of(side->exits,
                      [&](const Exit& exit) { return machine::endsTemporary(code, exit.running); });
}

void CoreRunner::enrol(Point site) {
  auto stale = llvm::find(side->registrations, Site{depth(), site});
  if (stale != side->registrations.end() && withdraw(stale - side->registrations.begin()))
    machine::unsupported("a cleanup that is registered twice at once");
  side->registrations.push_back({depth(), site});
  side->cells.set({Kind::Registered, depth(), site}, {Term::True});
}

/// True if it was registered.
bool CoreRunner::withdraw(size_t index) {
  Key key(Kind::Registered, depth(), side->registrations[index].point);
  Term flag = side->cells.find(key)->bits;
  side->cells.erase(key);
  side->registrations.erase(side->registrations.begin() + index);
  return pathContext.decide(flag);
}

void CoreRunner::execute(const core::Cancel& /*node*/, const Instruction& instruction) {
  std::erase(side->registrations, Site{depth(), instruction.target});
  side->cells.erase({Kind::Registered, depth(), instruction.target});
  advance();
}

void CoreRunner::execute(const core::Return& node, const Instruction& instruction) {
  std::optional<Value> result;
  if (node.value)
    result = evaluate(*node.value, *functionOf(frame()).result);
  beginExit({.kind = Exit::Kind::Return, .detail = instruction.target}, result);
}

void CoreRunner::beginExit(Exit exit, std::optional<Value> carried) {
  exit.depth = depth();
  if (carried)
    side->cells.set({Kind::Carried, side->exits.size()}, *carried);
  side->exits.push_back(exit);
  continueExit();
}

void CoreRunner::abandonExitsOutside(Point target) {
  std::vector<Exit>& exits = side->exits;
  while (exits.size() > 1 && exits.end()[-2].depth == depth()) {
    Exit replaced = exits.end()[-2];
    if (!machine::replacesExit(code, replaced.running, target))
      return;
    exits.erase(exits.end() - 2);
    Key key(Kind::Carried, exits.size() - 1);
    side->cells.erase(key);
    if (std::optional<Value> carried = takeCarried(exits.size()))
      side->cells.set(key, *carried);
    if (replaced.unwinds())
      drop(replaced.exception);
  }
}

std::optional<Value> CoreRunner::takeCarried(size_t exit) {
  const Value* cell = side->cells.find({Kind::Carried, exit});
  std::optional<Value> carried = cell ? std::optional(*cell) : std::nullopt;
  side->cells.erase({Kind::Carried, exit});
  return carried;
}

void CoreRunner::continueExit() {
  side->exits.back().running = none;
  while (!runNextCleanup(targetInFrame(side->exits.back()))) {
    abandonExitsOutside(targetInFrame(side->exits.back()));
    Exit exit = side->exits.back();
    side->exits.pop_back();
    if (!exit.unwinds() || exit.frame == depth())
      return arrive(exit);
    if (popFrame() == Caller::Search)
      drop(endSearch().exception);
    exit.depth = depth();
    side->exits.push_back(exit);
  }
}

Point CoreRunner::targetInFrame(const Exit& exit) const {
  return exit.unwinds() && exit.frame != depth() ? none : exit.target;
}

/// False if the innermost exit has nothing more to run in this frame.
bool CoreRunner::runNextCleanup(Point target) {
  const Exit exit = side->exits.back();
  machine::ExitKind kind = machine::kindOfExit(
      exit.unwinds(), exit.unwinds() && exceptionAt(exit.exception).isStructured(),
      seesStructured(frame()));
  auto isLeft = [&](Site site) {
    return site.depth == depth() &&
           machine::leaves(code, site.point, target, exit.kind == Exit::Kind::Goto);
  };
  for (size_t index = side->registrations.size(); index-- != 0;) {
    if (!isLeft(side->registrations[index]))
      continue;
    Point site = side->registrations[index].point;
    if (const auto* live = nodeAt<core::Live>(site)) {
      if (withdraw(index))
        retire(stackBlock(frame().owner, indexOf(live->slot)));
      continue;
    }
    RunsOn runsOn = nodeAt<core::Cleanup>(site)->runsOn;
    if (overlooks(kind, runsOn))
      side->skippedCleanups = 1;
    if ((exit.kind == Exit::Kind::Return && site == exit.detail) || !runs(kind, runsOn) ||
        !withdraw(index))
      continue;
    // [except.terminate]: before terminate, the stack is unwound in full, in part or not at all.
    abandonExitsOutside(site);
    side->exits.back().running = site;
    frame().point = site + 1;
    if (exit.kind == Exit::Kind::Doomed && pathContext.chooseLatitude(which, 2, 0) == 1)
      terminate(exit.exception);
    return true;
  }
  std::erase_if(side->registrations, [&](Site site) {
    bool isPassedOver = isLeft(site);
    if (isPassedOver)
      side->cells.erase({Kind::Registered, site.depth, site.point});
    return isPassedOver;
  });
  return false;
}

void CoreRunner::arrive(const Exit& exit) {
  if (exit.kind == Exit::Kind::Doomed)
    return terminate(exit.exception);
  if (exit.kind == Exit::Kind::Return)
    return leave(takeCarried(side->exits.size()).value_or(Value{}));
  if (exit.target == none)
    return entryThrew();
  strands().dropOutside(exit.target);
  if (exit.kind == Exit::Kind::Filtered)
    drop(exit.exception);
  if (exit.kind == Exit::Kind::Unwind)
    giveToHandler(exit, exit.exception);
  frame().point = exit.target;
}

} // namespace unwindle::proof
