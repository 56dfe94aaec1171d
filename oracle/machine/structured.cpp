// Structured exceptions: raising them, what a filter sees, and what its verdict does.

#include "oracle/machine/machine.h"

#include <algorithm>

namespace unwindle::machine {

using namespace core;

namespace {

using namespace exception_record;

constexpr uint32_t faultParameters = 2;
// Each level takes kilobytes of the native stack.
constexpr size_t nestingLimit = 200;

} // namespace

void Machine::risk(Hazard hazard) {
  if (hasMicrosoftAbi(program().platform))
    hazardsMet |= bitOf(hazard);
}

Exception& Machine::newStructured(uint32_t exceptionCode, uint32_t parameterCount) {
  if (searches.size() >= nestingLimit)
    overLimit("exceptions nested more than " + std::to_string(nestingLimit) + " deep");
  return exceptions.emplace_back(
      Exception{.object = memory.allocate(uint64_t{8} * parameterCount, Origin::Exception),
                .code = exceptionCode});
}

void Machine::raiseStructured(llvm::ArrayRef<Value> arguments) {
  Pointer parameters{arguments[3]};
  Value count = parameters.isNull() ? 0 : arguments[2];
  if (arguments[1] > noncontinuableFlag || count > parameterLimit)
    undefined("RaiseException with a reserved flag, or more than 15 parameters");
  if (isReservedCode(arguments[0]))
    unsupported("raising a code that the system reserves");
  Exception& exception = newStructured(arguments[0], count);
  exception.isContinuable = arguments[1] == 0;
  if (count != 0)
    memory.copy(exception.object, parameters, 8 * count);
  raise(exception.object, Raised::First);
}

void Machine::hardwareFault(uint32_t exceptionCode) {
  Exception& exception = newStructured(exceptionCode, faultParameters);
  exception.isTrap = exceptionCode == illegalInstruction;
  exception.isFault = true;
  raise(exception.object, Raised::First);
}

void Machine::trap() {
  hasMicrosoftAbi(program().platform) ? hardwareFault(illegalInstruction) : end(Ending::Trap);
}

Search& Machine::filteredSearch() {
  if (frame().caller != Caller::Search)
    undefined("asking for the exception outside a filter");
  return searches.back();
}

Value Machine::exceptionCode() {
  const Search& search = filteredSearch();
  return search.how == Raised::ByRethrow
             ? cxxExceptionCode
             : exceptionAt(search.exception).code.value_or(cxxExceptionCode);
}

Pointer Machine::exceptionPointers() {
  Search& search = filteredSearch();
  const Exception& exception = exceptionAt(search.exception);
  if (search.record.isNull())
    search.record = memory.allocate(pointersSize, Origin::ExceptionRecord);
  if (search.firstNested != none)
    risk(Hazard::NestedFlag);
  Pointer at = search.record;
  memory.setReadOnly(at, false);
  memory.fill(at, pointersSize, 0, Mark::Unknown);
  memory.store(at, Type::Ptr, (at + recordAt).bits);
  memory.store(at + recordAt, Type::U32, exceptionCode());
  memory.store(at + flagsAt, Type::U32,
               (exception.isContinuable || exception.isFault ? 0 : noncontinuableFlag) |
                   (search.firstNested <= search.frame ? nestedFlag : 0));
  memory.store(at + chainAt, Type::Ptr, 0);
  if (exceptionCode() != cxxExceptionCode && !exception.isFault) {
    uint32_t size = memory.blockOf(exception.object).size;
    memory.store(at + countAt, Type::U32, size / 8);
    memory.copy(at + parametersAt, exception.object, size);
  }
  memory.setReadOnly(at, true);
  return at;
}

void Machine::obeyFilter(Point site, int32_t verdict) {
  observer->compared(site, static_cast<Value>(verdict), 0, verdict == 0);
  Exception& exception = exceptionAt(searches.back().exception);
  if (exception.isTrap)
    observer->relies(Rule::HardwareFault);
  if (verdict == 0)
    return continueSearch();
  if (verdict < 0) {
    if (verdict != -1 || !exception.isContinuable || exception.wasRethrown)
      unspecified(
          "a filter gives less than -1, or continues an exception that cannot be continued");
    Search search = endSearch();
    drop(search.exception);
    return at(frame().point).role == Role::Stub ? returnFromStub(search.decision) : resume(0);
  }
  // Microsoft's runtime destroys a C++ exception as soon as a filter accepts it.
  if (exception.destructor.isNull() || searches.back().how == Raised::ByRethrow)
    return unwind(searches.back().found);
  Pointer destructor = std::exchange(exception.destructor, {});
  exception.isDiscarded = true;
  risk(Hazard::ExceptTakesObject);
  enter(functionAt(destructor, 1), {exception.object.bits}, Caller::Discard);
}

void Machine::enterExcept(const Exit& exit) {
  if (const Exception& exception = exceptionAt(exit.exception);
      exception.isDiscarded && exception.references != 1)
    unspecified("a filter accepts a C++ exception that a handler still holds");
  drop(exit.exception);
  if (at(exit.target).startsInformedHandler)
    risk(Hazard::CodeInHandler);
  if (std::any_of(cleanups.begin() + frame().firstCleanup, cleanups.end(), [&](Point site) {
        const auto* cleanup = std::get_if<Cleanup>(&at(site).statement->node);
        return cleanup && cleanup->runsOn != RunsOn::Normal;
      }))
    risk(Hazard::ExceptInsideFinally);
}

} // namespace unwindle::machine
