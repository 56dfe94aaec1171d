// The way of an exception out of a point, as a chain of pads. Calls under the same cleanups get the
// same chain, and the chain of an inner scope goes on into that of the outer one.

#include "lowering/reference/function_writer.h"

namespace unwindle::reference {

std::vector<Point> FunctionWriter::handlerStarts(Point attempt) const {
  const std::vector<Point>& branches = branchesOf(attempt);
  if (programFacts.nodeAt<core::Guarded>(attempt))
    return {branches[0]};
  std::vector<Point> starts(branches.begin(), branches.begin() + (branches.size() / 2));
  for (auto [index, start] : llvm::enumerate(starts))
    start = std::min(start, branches[starts.size() + index]);
  return starts;
}

bool FunctionWriter::catchesAll(Point attempt) const {
  const auto* node = programFacts.nodeAt<core::Try>(attempt);
  return node && !node->handlers.back().type;
}

bool FunctionWriter::runsWhenUnwinding(Point site) const {
  // choosePersonality has seen to it that such a function meets only structured exceptions.
  return runs(machine::kindOfExit(true, isStructured, function.asynchronous),
              node<core::Cleanup>(site).runsOn);
}

FunctionWriter::Boundary FunctionWriter::boundaryAround(Copy* copy, Point point) const {
  auto isTransparent = [&](Point guard) {
    const auto* attempt = programFacts.nodeAt<core::Try>(guard);
    return attempt
               ? attempt->handlers.empty() || isRelay(guard)
               : programFacts.nodeAt<core::Wall>(guard) && isStructured && !function.asynchronous;
  };
  const std::vector<machine::Guard>& guards = programFacts.code.guards;
  uint32_t guard = at(point).guard;
  while (guard != none && isTransparent(guards[guard].point))
    guard = guards[guard].outer;
  if (uint32_t handler = handlerAt(*copy, point);
      handler != none && (guard == none || handlers[handler].attempt > guards[guard].point))
    return {Boundary::Kind::Handler, copy, handlers[handler].attempt};
  if (guard == none)
    return {Boundary::Kind::Edge, copy, none};
  Point site = guards[guard].point;
  const auto* cleanup = programFacts.nodeAt<core::Cleanup>(site);
  if (!cleanup)
    return {programFacts.nodeAt<core::Wall>(site) ? Boundary::Kind::Wall : Boundary::Kind::Attempt,
            copy, site};
  if (copy->kind == Copy::Kind::Normal)
    return boundaryAround(copy->around, anchorOf(site));
  if (machine::stopsException(*cleanup, /*runsForUnwinding=*/true))
    return {Boundary::Kind::Wall, copy, site};
  if (!module.usesFunclets)
    refuse("an exception from a finally block, with landing pads,", point);
  return {Boundary::Kind::Edge, copy, none};
}

uint32_t FunctionWriter::padFor(Routine& routine, Pad pad) {
  size_t index = llvm::find(routine.pads, pad) - routine.pads.begin();
  if (index == routine.pads.size())
    routine.pads.push_back(std::move(pad));
  return index;
}

uint32_t FunctionWriter::unwindFrom(Copy& copy, Point point, Registered registered) {
  Boundary boundary = boundaryAround(&copy, point);
  std::string parent = funcletAt(copy, point);
  // Any part of the unwinding may come before terminate, and so may none.
  if (boundary.kind == Boundary::Kind::Wall)
    return padFor(copy.routine, {Pad::Kind::Terminate, none, none, parent});
  std::vector<Point> due;
  bool hasKeptOne = false;
  for (Point site : registered.newestFirst()) {
    bool runs = runsWhenUnwinding(site);
    if (!leaves(programFacts.code, site, boundary.point, false)) {
      hasKeptOne |= runs;
    } else if (!runs) {
      registered.remove(site);
    } else {
      if (hasKeptOne)
        refuse("a cleanup that outlasts the try or handler that it is in, and an older one there",
               site);
      consume(registered, site);
      allowForCancels(registered, site);
      due.push_back(site);
    }
  }
  uint32_t next = boundary.kind == Boundary::Kind::Edge ? none : unwindPast(boundary, registered);
  for (Point site : llvm::reverse(due))
    next = padFor(copy.routine, {Pad::Kind::Cleanup, site, next, parent});
  return next;
}

// What leaves a try and what leaves its handlers go on together, as funclets require.
uint32_t FunctionWriter::unwindPast(const Boundary& boundary, const Registered& registered) {
  auto [kind, copy, attempt] = boundary;
  std::string beyond = copy->facts + ".beyond";
  bool isCaught = kind == Boundary::Kind::Attempt && catchesAll(attempt);
  if (!isCaught)
    learn(beyond, attempt, registered);
  auto passing = joins.find({beyond, attempt});
  uint32_t next = passing == joins.end() || (isCaught && !module.usesFunclets)
                      ? none
                      : unwindFrom(*copy, attempt, passing->second);
  if (kind == Boundary::Kind::Handler)
    return next;
  for (Point start : handlerStarts(attempt))
    learn(copy->facts, start, registered);
  return padFor(copy->routine,
                {Pad::Kind::Dispatch, attempt, next, funcletAt(*copy, attempt), copy});
}

void FunctionWriter::writePads(Routine& routine) {
  for (uint32_t index = 0; index < routine.pads.size(); ++index) {
    routine.out.begin(fmt::format("unwind.{}", index));
    module.usesFunclets ? writeFunclet(routine, index) : writeItaniumPad(routine, index);
  }
}

void FunctionWriter::writeUnwindingCopy(Routine& routine, uint32_t index,
                                        const std::string& parent) {
  Pad pad = routine.pads[index];
  Copy& copy = copies.emplace_back(Copy::Kind::Unwinding, routine, bodyOf(pad.site),
                                   fmt::format("unwinding.{}", pad.site),
                                   fmt::format(".unwind.{}", index), parent);
  std::string done = fmt::format("unwind.{}.done", index);
  ifRegistered(copy, pad.site, done, [&] {
    if (!needsOutlining(pad.site))
      return walk(copy, {}, done);
    callOutlined(routine, pad, parent);
    routine.out.jump(done);
  });
}

void FunctionWriter::enterHandler(Copy& copy, Point attempt, Point start, uint32_t handler) {
  // Unwinding has passed over those that run only on normal exits.
  for (Point site : flagged)
    if (site > attempt && site < handlerStarts(attempt)[0] &&
        leaves(programFacts.code, site, attempt, false))
      setFlag(copy, site, false);
  copy.routine.out.jump(reach(copy, handler, start, joins.at({copy.facts, start})));
}

} // namespace unwindle::reference
