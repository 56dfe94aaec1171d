// Throwing, and the lifetime of exception objects.

#include "oracle/machine/machine.h"

#include <algorithm>

namespace unwindle::machine {

using namespace core;

void Machine::execute(const Throw& node, const Instruction& /*instruction*/) {
  Pointer object = pointer(node.object);
  if (memory.blockOf(object).origin != Origin::Exception)
    undefined("a throw of an object that is not from allocate_exception");
  exceptions.push_back({object, node.type, pointer(node.destructor)});
  raise(object, Raised::First);
}

// [expr.throw]: with no exception being handled, a rethrow terminates.
void Machine::execute(const Rethrow& /*node*/, const Instruction& /*instruction*/) {
  if (hasMicrosoftAbi(program().platform) &&
      std::ranges::count(frames, Caller::TerminateHandler, &Frame::caller) != 0)
    unsupported("a rethrow in a terminate handler, with Microsoft's runtime,");
  if (caught.empty()) {
    risk(Hazard::RethrowOfNothing);
    return terminate();
  }
  // Itanium ABI 2.2.1: its one header cannot count two flights.
  if (!hasMicrosoftAbi(program().platform) && llvm::is_contained(inFlight, caught.back()))
    unsupported("a rethrow of an exception that is already in flight");
  raise(caught.back(), Raised::ByRethrow);
}

Exception& Machine::exceptionAt(Pointer object) {
  auto found = std::ranges::find(exceptions, object, &Exception::object);
  if (found == exceptions.end())
    undefined("use of an exception that no longer exists");
  return *found;
}

void Machine::raise(Pointer object, Raised how, const Decision& decision) {
  bool again = how != Raised::First;
  Exception& exception = exceptionAt(object);
  ++exception.references;
  inFlight.push_back(object);
  exception.wasRethrown |= again;
  for (Watch& each : watched)
    each.sight = each.sight == Watch::Sight::Rebuilt ? Watch::Sight::Ended : each.sight;
  observer->raised(exception.type, again && !exception.code, *this);
  searches.push_back({.exception = object,
                      .frame = static_cast<uint32_t>(frames.size() - 1),
                      .guard = at(frame().point).guard,
                      .exitsLeft = static_cast<uint32_t>(exits.size()),
                      .how = how,
                      .decision = decision});
  continueSearch();
}

void Machine::abandon(Pointer object) {
  if (!exceptionAt(object).destructor.isNull())
    observer->relies(Rule::AbandonedException);
  drop(object);
}

/// Ends the flight of an exception that no C++ handler takes.
void Machine::drop(Pointer object) {
  inFlight.erase(std::prev(std::find(inFlight.rbegin(), inFlight.rend(), object).base()));
  if (Exception& exception = exceptionAt(object); exception.references == 1)
    exception.destructor = {};
  release(object, Caller::Code);
}

// Microsoft's runtime counts the frames that it is unwinding instead.
Value Machine::uncaughtExceptions() {
  if (!hasMicrosoftAbi(program().platform))
    return inFlight.size();
  risk(Hazard::UncaughtCount);
  size_t byDestructors = std::ranges::count_if(exits, [&](const Exit& exit) {
    return exit.kind == Exit::Kind::Unwind && !exit.isStructured && !exit.isFiltered &&
           std::get<Cleanup>(at(exit.running).statement->node).runsOn <= RunsOn::All;
  });
  if (byDestructors != inFlight.size())
    unsupported(
        "uncaught_exceptions with Microsoft's runtime, other than in the destructor of a local,");
  return byDestructors;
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
