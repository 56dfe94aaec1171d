// The life of exception objects, and what is known of their types.

#include "lowering/proof/runner.h"

namespace unwindle::proof {

using core::TypeId;
using machine::undefined;

Exception& Runner::exceptionAt(Block object) {
  auto found = std::ranges::find(side->exceptions, object, &Exception::object);
  if (found == side->exceptions.end())
    undefined("use of an exception that no longer exists");
  return *found;
}

void Runner::addException(Value object, TypeId type, Value destructor) {
  Place place = placeOf(object);
  if (place.offset != 0 ||
      llvm::is_contained(
          llvm::map_range(side->exceptions, [](const Exception& each) { return each.object; }),
          place.block))
    undefined("a throw of an object that is part of another, or was thrown before");
  Block function = placeOf(destructor).block == Block::None ? Block::None : functionAt(destructor);
  side->exceptions.push_back({place.block, pathContext.typeSets.of({type}), function});
}

// Both sides hold the environment's exception under one name.
void Runner::narrow(Block object, TypeSet types) {
  pathContext.narrow(pathContext.state->left, object, types);
  pathContext.narrow(pathContext.state->right, object, types);
}

bool Runner::isTakenBy(Block object, TypeId handler) {
  if (exceptionAt(object).isStructured())
    return false;
  std::vector<TypeId> parts[2];
  for (TypeId type : pathContext.typeSets[exceptionAt(object).types])
    parts[interface.matchOf(type, handler) ? 1 : 0].push_back(type);
  if (parts[0].empty() || parts[1].empty())
    return parts[0].empty();
  uint32_t part = pathContext.pickEach(2);
  narrow(object, pathContext.typeSets.of(parts[part]));
  return part == 1;
}

TypeId Runner::typeOf(Block object) {
  const std::vector<TypeId>& types = pathContext.typeSets[exceptionAt(object).types];
  if (types.size() == 1)
    return types[0];
  TypeId type = types[pathContext.pickEach(types.size())];
  narrow(object, pathContext.typeSets.of({type}));
  return type;
}

Value Runner::adjust(Block object, std::optional<TypeId> handler) {
  if (!handler)
    return pointerTo({object});
  TypeId type = typeOf(object);
  const core::Match& match = *interface.matchOf(type, *handler);
  if (!interface.program.types[type].isPointer)
    return pointerTo({object, match.offset});
  auto load = [&](Place place) { return read(locate(pointerTo(place), 8), 8); };
  Place pointee = placeOf(load({object}));
  if (pointee.block == Block::None)
    return number(64, 0);
  if (match.virtualOffset != 0)
    pointee = pointee + printable(load(placeOf(load(pointee)) + match.virtualOffset));
  return pointerTo(pointee + match.offset);
}

void Runner::raise(Block object, Search::Cause cause) {
  if (!hasMicrosoftAbi(interface.program.platform) && llvm::is_contained(side->inFlight, object))
    machine::unsupported("a rethrow of an exception that is already in flight");
  ++exceptionAt(object).references;
  side->inFlight.push_back(object);
  beginSearch(object, cause);
}

// [expr.throw]: with no exception being handled, a rethrow terminates.
void Runner::rethrow() {
  if (side->caught.empty())
    return terminate();
  Exception& exception = exceptionAt(side->caught.back());
  if (exception.sort == Exception::Sort::Continuable)
    exception.sort = Exception::Sort::ContinuableUntilRethrown;
  raise(exception.object, Search::Cause::Rethrow);
}

void Runner::terminate(Block exception) {
  if (side->terminateHandler == Block::None)
    return end(core::Ending::Terminate);
  if (exception != Block::None)
    beginCatch(exception);
  call(side->terminateHandler, {}, Caller::Terminate);
}

Value Runner::setTerminate(Value handler) {
  if (hasMicrosoftAbi(interface.program.platform))
    machine::unsupported("a terminate handler with Microsoft's runtime, in a proof,");
  Block old =
      std::exchange(side->terminateHandler,
                    placeOf(handler).block == Block::None ? Block::None : functionAt(handler));
  return old == Block::None ? number(64, 0) : pointerTo({old});
}

void Runner::beginCatch(Block object) {
  auto found = llvm::find(llvm::reverse(side->inFlight), object);
  if (found == side->inFlight.rend())
    undefined("a handler begins for an exception that is not in flight");
  side->inFlight.erase(std::next(found).base());
  side->caught.push_back(object);
}

Value Runner::currentException() {
  return side->caught.empty() ? number(64, 0) : pointerTo({side->caught.back()});
}

bool Runner::release(Block object, Caller caller) {
  Exception& exception = exceptionAt(object);
  if (--exception.references != 0)
    return false;
  Block destructor = exception.destructor;
  side->exceptions.erase(side->exceptions.begin() + (&exception - side->exceptions.data()));
  if (destructor == Block::None) {
    if (spaceOf(object) != Space::Stack)
      retire(object);
    return false;
  }
  call(destructor, pointerTo({object}), caller);
  frame().frees = object;
  return true;
}

bool Runner::endCatch(Caller caller) {
  if (side->caught.empty())
    undefined("a handler is ended when none is active");
  Block object = side->caught.back();
  side->caught.pop_back();
  return release(object, caller);
}

void Runner::drop(Block object) {
  beginCatch(object);
  if (Exception& exception = exceptionAt(object); exception.references == 1)
    exception.destructor = Block::None;
  endCatch(Caller::Code);
}

} // namespace unwindle::proof
