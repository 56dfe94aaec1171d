// Throwing, the search for a handler, and the lifetime of exception objects.

#include "oracle/machine/machine.h"

#include <algorithm>

namespace unwindle::machine {

using namespace core;

void Machine::execute(const Throw& node, const Instruction& /*instruction*/) {
  Pointer object = pointer(node.object);
  if (memory.blockOf(object).origin != Origin::Exception)
    undefined("a throw of an object that is not from allocate_exception");
  exceptions.push_back({object, node.type, pointer(node.destructor)});
  raise(object, false);
}

// [expr.throw]: with no exception being handled, a rethrow terminates.
void Machine::execute(const Rethrow& /*node*/, const Instruction& /*instruction*/) {
  if (caught.empty())
    return terminate();
  raise(caught.back(), true);
}

Machine::Exception& Machine::exceptionAt(Pointer object) {
  auto found = std::ranges::find(exceptions, object, &Exception::object);
  if (found == exceptions.end())
    undefined("use of an exception that no longer exists");
  return *found;
}

void Machine::raise(Pointer object, bool again) {
  Exception& exception = exceptionAt(object);
  ++exception.references;
  inFlight.push_back(object);
  observer->raised(exception.type, again, *this);
  beginExit(findHandler(exception));
}

// [except.handle]: the search is over before anything is unwound.
Machine::Exit Machine::findHandler(const Exception& exception) const {
  Exit exit{.kind = Exit::Kind::Unwind};
  size_t exitsLeft = exits.size();
  for (exit.frame = frames.size() - 1;; --exit.frame) {
    const Frame& searched = frames[exit.frame];
    for (uint32_t guard = at(searched.point).guard; guard != none;
         guard = code->guards[guard].outer) {
      Point point = code->guards[guard].point;
      const auto& node = at(point).statement->node;
      if (const auto* attempt = std::get_if<Try>(&node)) {
        for (size_t index = 0; index < attempt->handlers.size(); ++index) {
          const Handler& handler = attempt->handlers[index];
          const Match* match = handler.type ? matchOf(exception.type, *handler.type) : nullptr;
          if (handler.type && !match)
            continue;
          exit.handler = &handler;
          exit.target = code->branches[at(point).target][index];
          exit.value = match ? adjust(exception, *match) : exception.object.bits;
          return exit;
        }
        continue;
      }
      // [except.throw]: a cleanup that unwinding runs may not exit by an exception.
      bool isWall = std::holds_alternative<Wall>(node);
      if (isWall || exits[--exitsLeft].kind == Exit::Kind::Unwind) {
        exit.target = isWall ? point : point + 1;
        exit.doomed = true;
        return exit;
      }
    }
    exitsLeft = searched.firstExit;
    if (searched.caller == Caller::TerminateHandler)
      undefined("an exception from a terminate handler");
    if (searched.caller != Caller::Code) {
      exit.doomed = searched.caller != Caller::Entry || entry->isMain;
      return exit;
    }
  }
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
    value = memory.offset(value, memory.load(memory.offset(table, match.virtualOffset), Type::I64));
  }
  return memory.offset(value, match.offset).bits;
}

uint64_t Machine::handlersFor(TypeId type) const {
  uint64_t hash = 0;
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

void Machine::beginCatch() {
  if (inFlight.empty())
    undefined("begin_catch with no exception in flight");
  caught.push_back(inFlight.back());
  inFlight.pop_back();
}

/// True if that was the last reference and the destructor is now running.
bool Machine::release(Pointer object, Caller caller) {
  Exception& exception = exceptionAt(object);
  if (--exception.references != 0)
    return false;
  Pointer destructor = exception.destructor;
  exceptions.erase(exceptions.begin() + (&exception - exceptions.data()));
  if (destructor.isNull()) {
    memory.release(object);
    return false;
  }
  enter(functionAt(destructor, 1), {object.bits}, caller);
  frame().frees = object;
  return true;
}

void Machine::terminate() {
  if (terminateHandler.isNull())
    return end(Ending::Terminate);
  enter(functionAt(terminateHandler, 0), {}, Caller::TerminateHandler);
}

// [except.handle]: an implicit handler is active when a throw leads to terminate.
void Machine::stopUnwinding() {
  beginCatch();
  terminate();
}

} // namespace unwindle::machine
