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

} // namespace unwindle::machine
