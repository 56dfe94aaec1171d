// Registering cleanups, and running them on the way out of scopes.

#include "oracle/machine/machine.h"

#include <algorithm>

namespace unwindle::machine {

using namespace core;

void Machine::execute(const Live& node, const Instruction& /*instruction*/) {
  memory.renewSlot(frame().firstBlock + indexOf(node.slot), /*begins=*/true);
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

void Machine::abandonExitsOutside(Point target) {
  while (exits.size() > frame().firstExit + 1) {
    auto replaced = exits.end() - 2;
    if (!replacesExit(*code, replaced->running, target))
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

/// False if the innermost exit has nothing more to run in this frame.
bool Machine::runNextCleanup(Point target) {
  const Exit exit = exits.back();
  bool unwinding = exit.kind == Exit::Kind::Unwind;
  ExitKind kind = kindOfExit(unwinding, exit.isStructured, seesStructured(frame()));
  bool isGoto = exit.kind == Exit::Kind::Goto;
  bool passedOver = false;
  for (size_t index = cleanups.size(); index-- > frame().firstCleanup;) {
    Point site = cleanups[index];
    if (!leaves(*code, site, target, isGoto))
      continue;
    const auto& node = at(site).statement->node;
    if (const auto* live = std::get_if<Live>(&node)) {
      memory.renewSlot(frame().firstBlock + indexOf(live->slot), /*begins=*/false);
      cleanups.erase(cleanups.begin() + index);
      continue;
    }
    RunsOn runsOn = std::get<Cleanup>(node).runsOn;
    hasSkippedCleanups |= overlooks(kind, runsOn);
    if (site == exit.spared || !runs(kind, runsOn)) {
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
    if (leaves(*code, cleanups[index], target, isGoto)) {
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
  if (frame().strand != none) {
    strandsOfFrame().dropOutside(exit.target);
    forgetSequencedAccesses();
  }
  if (exit.isFiltered)
    enterExcept(exit);
  if (exit.handler)
    registerOf(exit.handler->caught) = exit.value;
  frame().point = exit.target;
}

} // namespace unwindle::machine
