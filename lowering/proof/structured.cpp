// What the searches for a handler share: structured exceptions, filters, and their own end.

#include "lowering/proof/runner.h"

namespace unwindle::proof {

using machine::undefined;

using namespace core::exception_record;

void Runner::raiseStructured(Values arguments) {
  auto settled = [&](size_t index) {
    return pathContext.settle(defined(arguments[index], "raising"),
                              "an argument of RaiseException");
  };
  uint64_t count = placeOf(arguments[3]).block == Block::None ? 0 : settled(2);
  uint64_t flags = settled(1);
  auto code = static_cast<uint32_t>(settled(0));
  if (flags > noncontinuableFlag || count > parameterLimit)
    undefined("RaiseException with a reserved flag, or more than 15 parameters");
  if (core::isReservedCode(code))
    machine::unsupported("raising a code that the system reserves");
  Block object = allocate(terms.constant(64, 8 * count), core::Origin::Exception);
  if (count != 0)
    copyBytes(pointerTo({object}), arguments[3], 8 * count);
  side->exceptions.push_back(
      {.object = object,
       .types = pathContext.typeSets.of({}),
       .sort = flags == 0 ? Exception::Sort::Continuable : Exception::Sort::Structured,
       .code = code});
  raise(object);
}

Value Runner::exceptionCode() {
  const Search& search = side->searches.back();
  return number(32, search.cause == Search::Cause::Rethrow ? core::cxxExceptionCode
                                                           : exceptionAt(search.exception).code);
}

Value Runner::exceptionPointers() {
  Search& search = side->searches.back();
  // While the search has it, it cannot be written.
  Place at{std::exchange(search.record, Block::None)};
  if (at.block == Block::None)
    at.block = allocate(terms.constant(64, pointersSize), core::Origin::Automatic);
  Exception exception = exceptionAt(search.exception);
  for (int64_t offset = 0; offset < pointersSize; offset += 8)
    write(at + offset, {terms.undef(64)});
  write(at, pointerTo(at + recordAt));
  write(at + recordAt, exceptionCode());
  write(at + flagsAt,
        number(32, (exception.sort >= Exception::Sort::Continuable ? 0 : noncontinuableFlag) |
                       (search.firstNested <= search.frame ? nestedFlag : 0)));
  write(at + chainAt, number(64, 0));
  if (exception.isStructured() && search.cause != Search::Cause::Rethrow) {
    uint64_t size = *terms.valueOf(sizeOf(exception.object));
    write(at + countAt, number(32, size / 8));
    copyBytes(pointerTo(at + parametersAt), pointerTo({exception.object}), size);
  }
  search.record = at.block;
  return pointerTo(at);
}

void Runner::obeyFilter(Value verdict) {
  Term bits = defined(verdict, "a filter gives");
  if (pathContext.decide(terms.equal(bits, 0)))
    return continueSearch();
  Exception& exception = exceptionAt(side->searches.back().exception);
  if (pathContext.decide(terms.binary(Op::SignedLess, bits, terms.constant(32, 0)))) {
    if (!pathContext.decide(terms.equal(bits, ~uint64_t{0})) ||
        exception.sort != Exception::Sort::Continuable)
      undefined("a filter gives less than -1, or continues an exception that cannot be continued");
    drop(endSearch().exception);
    if (frame().role == Frame::Role::Body)
      return resume({});
    frame().role = Frame::Role::ResumedStub;
    halt = {Halt::Kind::Resumption};
    return;
  }
  // Microsoft's runtime destroys a C++ exception as soon as a filter accepts it.
  if (exception.destructor == Block::None || side->searches.back().cause == Search::Cause::Rethrow)
    return unwind(side->searches.back().found);
  if (exception.references != 1)
    machine::unsupported(
        "a filter that accepts a C++ exception which a handler holds, in a proof,");
  call(std::exchange(exception.destructor, Block::None), pointerTo({exception.object}),
       Caller::Discard);
}

bool Runner::searchLeavesFrame() {
  Search& search = side->searches.back();
  Caller caller = side->frames[search.frame].caller;
  if (caller == Caller::Terminate)
    undefined("an exception from a terminate handler");
  if (caller == Caller::Discard)
    undefined("an exception from the destructor of an exception that a filter has accepted");
  if (caller == Caller::Search)
    for (const Search& outer : llvm::drop_end(side->searches))
      search.firstNested = std::min(search.firstNested, outer.frame);
  if (caller == Caller::Code || caller == Caller::Search) {
    --search.frame;
    return false;
  }
  bool escapes = caller == Caller::Entry && !entry.isMain;
  if (const Exception& exception = exceptionAt(search.exception);
      exception.isStructured() && !escapes)
    end(core::Ending::Unhandled, number(32, exception.code));
  else
    unwind({.kind = escapes ? Exit::Kind::Unwind : Exit::Kind::Doomed, .frame = search.frame});
  return true;
}

Search Runner::endSearch() {
  Search search = side->searches.back();
  side->searches.pop_back();
  if (search.record != Block::None)
    retire(search.record);
  return search;
}

void Runner::unwind(Exit exit) {
  Search search = endSearch();
  if (search.wall.kind == Exit::Kind::Doomed)
    exit = search.wall;
  exit.exception = search.exception;
  beginUnwinding(exit);
}

} // namespace unwindle::proof
