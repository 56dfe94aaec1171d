// [except.handle]: the search for a handler, which is over before anything is unwound. Each `meets`
// is true if the search stops there, for good or for a while.

#include "oracle/machine/machine.h"

#include <algorithm>

namespace unwindle::machine {

using namespace core;

void Machine::continueSearch() {
  for (bool stops = false; !stops;) {
    Search& search = searches.back();
    if (search.guard == none) {
      stops = leavesFrame();
      continue;
    }
    Point point = code->guards[search.guard].point;
    search.guard = code->guards[search.guard].outer;
    const auto& node = at(point).statement->node;
    if (const auto* attempt = std::get_if<Try>(&node)) {
      stops = meets(*attempt, point);
    } else if (const auto* cleanup = std::get_if<Cleanup>(&node)) {
      stops = meetsCleanup(*cleanup, point);
    } else if (std::holds_alternative<Wall>(node)) {
      stops = meetsWall(point);
    } else {
      const std::vector<Point>& starts = code->branches[at(point).target];
      search.found = {.kind = Exit::Kind::Unwind,
                      .target = starts[0],
                      .frame = search.frame,
                      .isFiltered = true};
      return runInSearch(starts[1]);
    }
  }
}

Sought Machine::sought() {
  const Search& search = searches.back();
  const Frame& searched = frames[search.frame];
  return {exceptionAt(search.exception).code.has_value(), search.how == Raised::ByRethrow,
          seesStructured(searched), searched.caller == Caller::Search};
}

bool Machine::meets(const Try& node, Point point) {
  Search& search = searches.back();
  const Exception& exception = exceptionAt(search.exception);
  const Match* match = nullptr;
  std::optional<size_t> index = handlerFor(node, sought(), [&](TypeId type) {
    match = exception.code ? nullptr : matchOf(exception.type, type);
    return match != nullptr;
  });
  if (!index)
    return false;
  if (frames[search.frame].caller == Caller::Search)
    risk(Hazard::CatchCopyThrows);
  const Handler& handler = node.handlers[*index];
  const std::vector<Point>& starts = code->branches[at(point).target];
  search.found = {.kind = Exit::Kind::Unwind,
                  .target = starts[*index],
                  .frame = search.frame,
                  .value = match ? adjust(exception, *match) : exception.object.bits,
                  .handler = &handler};
  if (handler.early.empty()) {
    unwind(search.found);
  } else {
    runInSearch(starts[node.handlers.size() + *index]);
    registerOf(handler.caught) = search.found.value;
  }
  return true;
}

bool Machine::meetsWall(Point point) {
  Search& search = searches.back();
  AtWall outcome = atWall(program().platform, sought(), search.wall.has_value());
  if (outcome == AtWall::Unspecified)
    unspecified(
        "a structured exception where no exception may pass, which compilers treat differently");
  if (outcome == AtWall::Passes)
    return false;
  if (!search.wall)
    search.wall = {
        .kind = Exit::Kind::Unwind, .target = point, .frame = search.frame, .doomed = true};
  if (outcome == AtWall::Stops)
    unwind(*search.wall);
  else
    offer(Choice::Kind::PassWall, mix(point, search.frame), 2);
  return true;
}

void Machine::passWall(bool passes) { passes ? continueSearch() : unwind(*searches.back().wall); }

bool Machine::meetsCleanup(const Cleanup& node, Point point) {
  Search& search = searches.back();
  if (!stopsException(node, exits[--search.exitsLeft].kind == Exit::Kind::Unwind))
    return false;
  if (exceptionAt(search.exception).code)
    unspecified("a structured exception from a destructor that unwinding runs");
  risk(Hazard::ThrowDuringUnwinding);
  unwind({.kind = Exit::Kind::Unwind, .target = point + 1, .frame = search.frame, .doomed = true});
  return true;
}

bool Machine::leavesFrame() {
  Search& search = searches.back();
  const Frame& searched = frames[search.frame];
  const Exception& exception = exceptionAt(search.exception);
  if (searched.caller == Caller::TerminateHandler && !search.wall)
    undefined("an exception from a terminate handler");
  if (searched.caller == Caller::Discard)
    unspecified("an exception from the destructor of an exception that a filter has accepted");
  if (searched.caller == Caller::Search)
    for (const Search& outer : llvm::drop_end(searches))
      search.firstNested = std::min(search.firstNested, outer.frame);
  if (searched.caller == Caller::Code || searched.caller == Caller::Search) {
    search.exitsLeft = searched.firstExit;
    search.guard = at(frames[--search.frame].point).guard;
    if (frames[search.frame].isSuperseded)
      undefined("an exception from await_suspend, after its coroutine was resumed or destroyed");
    return false;
  }
  bool escapes = searched.caller == Caller::Entry && !entry->isMain;
  if (!escapes && search.how != Raised::First)
    risk(Hazard::RethrowOrder);
  if (exception.isTrap)
    end(Ending::Trap);
  else if (exception.code && !escapes)
    end(Ending::Unhandled, *exception.code);
  else
    unwind({.kind = Exit::Kind::Unwind, .frame = search.frame, .doomed = !escapes});
  return true;
}

void Machine::runInSearch(Point start) {
  if (searches.back().how != Raised::First)
    risk(Hazard::RethrowOrder);
  Frame owner = frames[searches.back().frame];
  pushFrame(owner.function, start, owner.firstBlock, Caller::Search);
  std::copy_n(registers.begin() + owner.firstRegister, registers.size() - frame().firstRegister,
              registers.begin() + frame().firstRegister);
}

void Machine::endSearchBlock() {
  Point site = frame().point;
  const auto* guarded = std::get_if<Guarded>(&at(site).statement->node);
  auto verdict = static_cast<int32_t>(guarded ? registerOf(guarded->verdict) : 1);
  std::copy(registers.begin() + frame().firstRegister, registers.end(),
            registers.begin() + frames[searches.back().frame].firstRegister);
  popFrame();
  if (guarded)
    obeyFilter(site, verdict);
  else
    unwind(searches.back().found);
}

void Machine::unwind(Exit exit) {
  Search search = endSearch();
  const Exception& exception = exceptionAt(search.exception);
  if (exception.isTrap)
    observer->relies(Rule::HardwareFault);
  exit = search.wall.value_or(exit);
  if (llvm::any_of(llvm::drop_begin(frames, exit.frame), std::mem_fn(&Frame::isBeingDestroyed)))
    observer->relies(Rule::CoroutineEscape);
  exit.exception = exception.object;
  exit.isStructured = exception.code.has_value();
  beginExit(exit);
}

Search Machine::endSearch() {
  Search search = searches.back();
  searches.pop_back();
  if (!search.record.isNull())
    memory.release(search.record);
  return search;
}

const Match* Machine::matchOf(TypeId thrown, TypeId handler) const {
  const std::vector<Match>& matches = program().types[thrown].matches;
  auto found = std::ranges::find(matches, handler, &Match::handler);
  return found == matches.end() ? nullptr : &*found;
}

Value Machine::adjust(const Exception& exception, const Match& match) const {
  if (!program().types[exception.type].isPointer)
    return memory.offset(exception.object, match.offset).bits;
  Pointer value{memory.load(exception.object, Type::Ptr)};
  if (value.isNull())
    return 0;
  if (match.virtualOffset != 0) {
    Pointer table{memory.load(value, Type::Ptr)};
    value = memory.offset(value, memory.load(memory.offset(table, match.virtualOffset),
                                             differenceTypeOn(program().platform)));
  }
  return memory.offset(value, match.offset).bits;
}

uint64_t Machine::handlersFor(TypeId type) const {
  std::optional<uint32_t> exceptionCode = program().types[type].code;
  uint64_t hash = exceptionCode ? mix(1, *exceptionCode) : 0;
  for (const Frame& searched : frames)
    for (uint32_t guard = at(searched.point).guard; guard != none;
         guard = code->guards[guard].outer)
      if (const auto* attempt = std::get_if<Try>(&at(code->guards[guard].point).statement->node))
        for (const Handler& handler : attempt->handlers) {
          const Match* match = handler.type ? matchOf(type, *handler.type) : nullptr;
          // A base class is reached by another route than the type itself.
          hash = mix(hash, match ? 1 + static_cast<int>(*handler.type != type) : 0);
          if (match)
            break;
        }
  return hash;
}

} // namespace unwindle::machine
