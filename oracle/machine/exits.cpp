// Registering cleanups, and running them on the way out of scopes.

#include "oracle/machine/machine.h"

#include <algorithm>

namespace unwindle::machine {

using namespace core;

void Machine::execute(const Live& node, const Instruction& /*instruction*/) {
  memory.renewSlot(frame().firstBlock + indexOf(node.slot));
  cleanups.push_back(frame().point);
  advance();
}

void Machine::execute(const Cleanup& /*node*/, const Instruction& instruction) {
  cleanups.push_back(frame().point);
  frame().point = instruction.target;
}

void Machine::execute(const Cancel& /*node*/, const Instruction& instruction) {
  auto found =
      std::find(cleanups.begin() + frame().firstCleanup, cleanups.end(), instruction.target);
  if (found != cleanups.end()) {
    cleanups.erase(found);
    observer->cleanupWithdrawn(instruction.target);
  }
  advance();
}

void Machine::execute(const Goto& /*node*/, const Instruction& instruction) {
  beginExit({Exit::Kind::Goto, instruction.target});
}

void Machine::execute(const Return& node, const Instruction& instruction) {
  beginExit({.kind = Exit::Kind::Return,
             .value = node.value ? evaluate(*node.value) : 0,
             .spared = instruction.target});
}

void Machine::beginExit(const Exit& exit) {
  exits.push_back(exit);
  continueExit();
}

// When the innermost exit gets beyond a running cleanup, it replaces the exit that ran it.
void Machine::abandonExitsOutside(Point target) {
  while (exits.size() > frame().firstExit + 1) {
    auto replaced = exits.end() - 2;
    if (Range{replaced->running + 1, at(replaced->running).target}.contains(target))
      return;
    if (replaced->kind == Exit::Kind::Unwind)
      abandon(replaced->exception);
    exits.erase(replaced);
    exits.back().hasReplacedAnother = true;
    observer->cleanupEnds();
  }
}

void Machine::continueExit() {
  if (std::exchange(exits.back().running, none) != none)
    observer->cleanupEnds();
  for (;;) {
    if (runNextCleanup(targetInFrame(exits.back())))
      return;
    abandonExitsOutside(targetInFrame(exits.back()));
    Exit exit = exits.back();
    exits.pop_back();
    if (exit.kind != Exit::Kind::Unwind || exit.frame + 1 == frames.size())
      return arrive(exit);
    if (popFrame() == Caller::Search)
      abandon(endSearch().exception);
    exits.push_back(exit);
  }
}

Point Machine::targetInFrame(const Exit& exit) const {
  return exit.kind == Exit::Kind::Unwind && exit.frame + 1 != frames.size() ? none : exit.target;
}

bool Machine::leaves(const Exit& exit, Point target, Point site) const {
  if (target == none)
    return true;
  const Instruction& destination = at(target);
  // What was registered outside a running cleanup waits until that is over.
  if (!destination.cleanupBody.contains(site))
    return false;
  if (!at(site).owner.contains(target))
    return true;
  if (exit.kind != Exit::Kind::Goto || site < target)
    return false;
  // A later child of an `unordered` may have run first, and no jump goes back over it.
  return destination.child == none || code->children[destination.child].range.contains(site);
}

/// False if the innermost exit has nothing more to run in this frame.
bool Machine::runNextCleanup(Point target) {
  const Exit exit = exits.back();
  bool unwinding = exit.kind == Exit::Kind::Unwind;
  bool passedOver = false;
  for (size_t index = cleanups.size(); index-- > frame().firstCleanup;) {
    Point site = cleanups[index];
    if (!leaves(exit, target, site))
      continue;
    const auto& node = at(site).statement->node;
    if (const auto* live = std::get_if<Live>(&node)) {
      memory.renewSlot(frame().firstBlock + indexOf(live->slot));
      cleanups.erase(cleanups.begin() + index);
      continue;
    }
    RunsOn runsOn = std::get<Cleanup>(node).runsOn;
    bool isBlind = exit.isStructured && runsOn <= RunsOn::All && !seesStructured(frame());
    hasSkippedCleanups |= isBlind;
    if (isBlind || site == exit.spared ||
        runsOn == (unwinding ? RunsOn::Normal : RunsOn::Unwinding)) {
      passedOver = true;
      continue;
    }
    // [except.terminate]: before terminate, the stack is unwound in full, in part or not at all.
    if (exit.doomed && !std::exchange(exits.back().mayGoOn, false)) {
      offer(Choice::Kind::StopUnwinding, mix(mix(site, exit.target), frames.size()), 2);
      return true;
    }
    cleanups.erase(cleanups.begin() + index);
    abandonExitsOutside(site);
    if (!observer->cleanupStarts(site, unwinding))
      continue;
    exits.back().running = site;
    frame().point = site + 1;
    return true;
  }
  for (size_t index = cleanups.size(); passedOver && index-- > frame().firstCleanup;)
    if (leaves(exit, target, cleanups[index])) {
      observer->cleanupWithdrawn(cleanups[index]);
      cleanups.erase(cleanups.begin() + index);
    }
  return false;
}

void Machine::arrive(const Exit& exit) {
  if (exit.doomed)
    return stopUnwinding();
  if (exit.kind == Exit::Kind::Return)
    return leave(exit.value);
  if (exit.target == none)
    return entryThrew();
  if (frame().strand != none)
    dropStrandsOutside(exit.target);
  if (exit.isFiltered)
    enterExcept(exit);
  if (exit.handler)
    registerOf(exit.handler->caught) = exit.value;
  frame().point = exit.target;
}

} // namespace unwindle::machine
