// Questions about a state, for exploration, the judge and reports. None of them changes it.

#include "oracle/machine/machine.h"

#include <algorithm>

namespace unwindle::machine {

using namespace core;

Location Machine::location() const {
  for (const Frame& inner : llvm::reverse(frames))
    if (const Statement* statement = at(inner.point).statement;
        statement && statement->location.line != 0)
      return statement->location;
  return entry->location;
}

uint64_t Machine::callSite() const {
  // The limit keeps recursion from looking ever new.
  uint64_t hash = 0;
  for (const Frame& inner : llvm::ArrayRef(frames).take_back(12))
    hash = mix(hash, inner.point);
  // One decision to resume or destroy is another for each point of suspension.
  if (!savedFrames.empty())
    hash = mix(hash, savedFrames.back().frame.point);
  if (!exits.empty())
    hash = mix(hash, exits.back().kind == Exit::Kind::Unwind ? 0 : exits.back().target);
  return hash >> 1;
}

Departure Machine::departureOver(Point site) const {
  const Exit& exit = exits.back();
  switch (exit.kind) {
  case Exit::Kind::FallOut: return Departure::ScopeEnd;
  case Exit::Kind::Goto: return exit.target <= site ? Departure::JumpBack : Departure::Jump;
  case Exit::Kind::Return:
    return frames.back().isBeingDestroyed ? Departure::Destroy : Departure::Return;
  case Exit::Kind::Unwind: break;
  }
  if (exit.doomed)
    return Departure::Terminate;
  if (exit.isStructured)
    return Departure::Structured;
  return exit.hasReplacedAnother ? Departure::DestructorThrows : Departure::Exception;
}

std::vector<Point> Machine::pendingCleanups() const {
  std::vector<Point> sites = cleanups;
  for (const SavedFrame& saved : savedFrames)
    llvm::append_range(sites, saved.cleanups);
  std::erase_if(sites,
                [&](Point site) { return std::holds_alternative<Live>(at(site).statement->node); });
  return sites;
}

std::vector<Point> Machine::points() const {
  std::vector<Point> all;
  all.reserve(frames.size());
  for (const Frame& each : frames)
    all.push_back(each.point);
  return all;
}

uint64_t Machine::fingerprint() const {
  uint64_t hash = memory.fingerprint();
  auto add = [&](auto... parts) { ((hash = mix(hash, static_cast<uint64_t>(parts))), ...); };
  auto addPointers = [&](const std::vector<Pointer>& list) {
    add(list.size());
    for (Pointer pointer : list)
      add(memory.fingerprint(pointer));
  };
  add(pendingChoice.site, terminateHandler.bits, exitStatus.value_or(-1), returned.value_or(0),
      stubCalls, hazardsMet, hasSkippedCleanups);
  // The registers of a cleanup that is `due` may be read where control is outside their scope.
  auto addFrame = [&](const Frame& current, const Value* values, llvm::ArrayRef<Point> due) {
    add(current.point, current.isSuperseded, current.isBeingDestroyed);
    const auto& types = program().functions[current.function].registers;
    const std::vector<Range>& ranges = code->bodies[current.function].registerRanges;
    for (uint32_t index = 0; index < types.size(); ++index)
      if (ranges[index].contains(current.point) ||
          llvm::any_of(due, [&](Point site) { return ranges[index].contains(site); }))
        add(types[Register{index}] == Type::Ptr ? memory.fingerprint(Pointer{values[index]})
                                                : values[index]);
  };
  // Strands are listed in the order in which they began, which must not count.
  auto addStrands = [&](const std::vector<Strand>& list) {
    uint64_t sum = 0;
    for (const Strand& strand : list)
      if (strand.state != Strand::State::Done)
        sum += mix(mix(strand.child, indexOf(strand.state)),
                   strand.state == Strand::State::Ready ? strand.point : 0);
    add(sum);
  };
  for (size_t depth = 0; depth < frames.size(); ++depth) {
    const Frame& current = frames[depth];
    add(current.firstCleanup, current.firstExit, current.firstStrand);
    size_t exitsEnd = depth + 1 < frames.size() ? frames[depth + 1].firstExit : exits.size();
    addFrame(current, registers.data() + current.firstRegister,
             llvm::ArrayRef(cleanups).drop_front(exitsEnd > current.firstExit ? current.firstCleanup
                                                                              : cleanups.size()));
  }
  for (const SavedFrame& saved : savedFrames) {
    add(memory.fingerprint(saved.key), saved.frame.firstBlock);
    addFrame(saved.frame, saved.registers.data(), {});
    addStrands(saved.strands);
    for (Point site : saved.cleanups)
      add(site);
  }
  for (Point site : cleanups)
    add(site);
  for (const Exit& exit : exits) {
    bool isPointer = exit.kind == Exit::Kind::Unwind;
    add(exit.kind, exit.target, exit.frame, exit.spared, exit.running, exit.doomed,
        isPointer ? memory.fingerprint(Pointer{exit.value}) : exit.value);
  }
  addStrands(strands);
  for (const Exception& exception : exceptions)
    add(exception.object.block(), exception.type, exception.references, exception.code.value_or(0),
        exception.destructor.bits);
  for (const Search& search : searches)
    add(search.exception.block(), search.frame, search.guard, search.found.target,
        search.wall ? search.wall->target : none);
  addPointers(inFlight);
  addPointers(caught);
  addPointers(heldCoroutines);
  addPointers(exitHandlers);
  addPointers(threadExitHandlers);
  return hash;
}

} // namespace unwindle::machine
