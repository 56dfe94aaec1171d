// [except.handle]: the search for a handler. Each `meets` is true if the search stops there, for
// good or for a while.

#include "lowering/proof/core/core_runner.h"

namespace unwindle::proof {

using machine::Point;
using machine::undefined;

bool CoreRunner::seesStructured(const Frame& searched) const {
  return searched.role == Frame::Role::Body && functionOf(searched).asynchronous;
}

void CoreRunner::beginSearch(Block exception, Search::Cause cause) {
  side->searches.push_back({exception, cause, depth()});
  searchFromTop();
  continueSearch();
}

/// Sets the search to the innermost guard of the frame that it has come to.
void CoreRunner::searchFromTop() {
  Search& search = side->searches.back();
  const Frame& searched = side->frames[search.frame];
  search.cursor = searched.role == Frame::Role::Body ? at(searched.point).guard : none;
  search.count =
      llvm::count_if(side->exits, [&](const Exit& exit) { return exit.depth <= search.frame; });
}

void CoreRunner::continueSearch() {
  for (bool stops = false; !stops;) {
    Search& search = side->searches.back();
    if (search.cursor == none) {
      stops = searchLeavesFrame();
      if (!stops)
        searchFromTop();
      continue;
    }
    Point point = code.guards[search.cursor].point;
    search.cursor = code.guards[search.cursor].outer;
    if (const auto* attempt = nodeAt<core::Try>(point)) {
      stops = meetsTry(*attempt, point);
    } else if (const auto* cleanup = nodeAt<core::Cleanup>(point)) {
      stops = meetsCleanup(*cleanup, point);
    } else if (nodeAt<core::Wall>(point)) {
      stops = meetsWall(point);
    } else {
      const std::vector<Point>& starts = code.branches[at(point).target];
      search.found = {Exit::Kind::Filtered, starts[0], search.frame};
      return runInSearch(starts[1]);
    }
  }
}

machine::Sought CoreRunner::sought() {
  const Search& search = side->searches.back();
  const Frame& searched = side->frames[search.frame];
  return {exceptionAt(search.exception).isStructured(), search.cause == Search::Cause::Rethrow,
          seesStructured(searched), searched.caller == Caller::Search};
}

bool CoreRunner::meetsTry(const core::Try& node, Point point) {
  Search& search = side->searches.back();
  std::optional<size_t> index = handlerFor(node, sought(), [&](core::TypeId type) {
    return isTakenBy(search.exception, interface.handlerWithInfo(
                                           program.globals[program.types[type].typeInfo].symbol));
  });
  if (!index)
    return false;
  const std::vector<Point>& starts = code.branches[at(point).target];
  search.found = {Exit::Kind::Unwind, starts[*index], search.frame, point};
  if (node.handlers[*index].early.empty()) {
    unwind(search.found);
  } else {
    runInSearch(starts[node.handlers.size() + *index]);
    giveToHandler(search.found, search.exception);
  }
  return true;
}

void CoreRunner::giveToHandler(const Exit& exit, Block exception) {
  const std::vector<Point>& starts = code.branches[at(exit.detail).target];
  const core::Handler& handler =
      nodeAt<core::Try>(exit.detail)->handlers[llvm::find(starts, exit.target) - starts.begin()];
  assign(handler.caught,
         adjust(exception, handler.type ? std::optional(sharedType(*handler.type)) : std::nullopt));
}

bool CoreRunner::meetsWall(Point point) {
  using machine::AtWall;
  Search& search = side->searches.back();
  bool hasPassedOne = search.wall.kind == Exit::Kind::Doomed;
  AtWall outcome = atWall(program.platform, sought(), hasPassedOne);
  if (outcome == AtWall::Unspecified)
    undefined("a structured exception where no exception may pass");
  if (outcome == AtWall::Passes)
    return false;
  if (!hasPassedOne)
    search.wall = {Exit::Kind::Doomed, point, search.frame};
  if (outcome == AtWall::MayStop && pathContext.chooseLatitude(which, 2, 0) == 0)
    return false;
  unwind(search.wall);
  return true;
}

bool CoreRunner::meetsCleanup(const core::Cleanup& node, Point point) {
  Search& search = side->searches.back();
  if (!machine::stopsException(node, side->exits[--search.count].unwinds()))
    return false;
  if (exceptionAt(search.exception).isStructured())
    undefined("a structured exception from a destructor that unwinding runs");
  unwind({Exit::Kind::Doomed, point + 1, search.frame});
  return true;
}

void CoreRunner::runInSearch(Point start) {
  Frame searched = side->frames[side->searches.back().frame];
  pushFrame(searched.function, start, Caller::Search);
  frame().owner = searched.owner;
  copyRegisters(side->searches.back().frame, depth());
}

void CoreRunner::copyRegisters(uint32_t from, uint32_t to) {
  std::span registers = side->cells.between({Kind::Register, from}, {Kind::Register, from + 1});
  for (const Cell& cell : std::vector(registers.begin(), registers.end()))
    side->cells.set({Kind::Register, to, cell.key.index()}, cell.value);
}

void CoreRunner::endSearchBlock() {
  copyRegisters(depth(), side->searches.back().frame);
  const auto* guarded = nodeAt<core::Guarded>(frame().point);
  guarded ? leave(evaluate(guarded->verdict, core::Type::I32)) : leave({});
}

void CoreRunner::searchReturned(Values result) {
  result.empty() ? unwind(side->searches.back().found) : obeyFilter(result[0]);
}

} // namespace unwindle::proof
