// The native side of the interface: stubs and entries, driven by the plan's signatures. Each step
// has its twin in oracle/machine/environment.cpp or coroutines.cpp.

#include "harness/targets/runtime/state.h"

#include <cstdlib>
#include <cstring>
#include <exception>

extern "C" {
/// Nonzero if the callee did not preserve the registers that it must.
uint64_t unwindleEnter(void* function, unwindle::plan::Registers* registers, size_t stackSize,
                       int litter);
void unwindleCallStub(uint32_t index, unwindle::plan::Registers* registers);
}

namespace unwindle::runtime {

using core::Decision;
using core::EventKind;
using core::Fill;
using core::ParameterKind;

using plan::absent;
using plan::ArgumentLocation;
using plan::Parameter;
using plan::Registers;

namespace {

using Bytes = unsigned char*;

// An allocation function is not told the alignment of every type, so its storage suits them all.
constexpr size_t storageAlignment = 128;

/// An argument or result as it is held in registers.
struct Passed {
  alignas(16) uint64_t words[2] = {};
};

Bytes asPointer(uint64_t word) { return __builtin_bit_cast(Bytes, static_cast<uintptr_t>(word)); }
uint64_t asWord(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

uint64_t* wordAt(Registers& registers, ArgumentLocation place) {
  switch (place.kind) {
  case ArgumentLocation::Kind::Integer: return &registers.integers[place.index];
  case ArgumentLocation::Kind::Vector: return &registers.vectors[place.index];
  case ArgumentLocation::Kind::Stack:
    return reinterpret_cast<uint64_t*>(registers.stack + place.index);
  case ArgumentLocation::Kind::Nowhere: break;
  }
  return nullptr;
}

/// A scalar's bits, or an object's address. `scratch` holds an object that came in registers.
uint64_t fetch(const Parameter& param, Registers& registers, Passed& scratch) {
  if (!param.isDirect)
    return param.places[0].kind == ArgumentLocation::Kind::Nowhere
               ? 0
               : *wordAt(registers, param.places[0]) - param.skew;
  if (param.places[0].kind == ArgumentLocation::Kind::Stack)
    return asWord(wordAt(registers, param.places[0]));
  for (int half = 0; half < 2; ++half)
    if (const uint64_t* word = wordAt(registers, param.places[half]))
      scratch.words[half] = *word;
  return asWord(scratch.words);
}

void deliver(const Parameter& param, Registers& registers, uint64_t value) {
  if (param.isDirect && param.places[0].kind == ArgumentLocation::Kind::Stack) {
    std::memcpy(wordAt(registers, param.places[0]), asPointer(value), shapeAt(param.shape).size);
    return;
  }
  Passed passed{{value + param.skew}};
  if (param.isDirect && shapeAt(param.shape).size <= sizeof passed)
    std::memcpy(passed.words, asPointer(value), shapeAt(param.shape).size);
  for (int half = 0; half < 2; ++half)
    if (uint64_t* word = wordAt(registers, param.places[half]))
      *word = passed.words[half];
}

void showCells(uint32_t shape, const unsigned char* object) {
  if (shape == absent)
    return;
  for (const plan::Cell& cell : rows(shapeAt(shape).cells))
    if (isShown(cell.fill, state->plan->showsMemory))
      showCell(object + cell.offset, cell.type);
}

void show(const Parameter& param, uint64_t value) {
  switch (param.kind) {
  case ParameterKind::Void:
  case ParameterKind::Hidden: return;
  case ParameterKind::Scalar: return addWord(core::fromBits(param.type, value));
  case ParameterKind::Pointer:
  case ParameterKind::Storage:
  case ParameterKind::Freed: return showAddress(value);
  case ParameterKind::Text:
    showAddress(value);
    return addWord(isInImage(asPointer(value))
                       ? core::hashText(reinterpret_cast<const char*>(asPointer(value)))
                       : 0);
  case ParameterKind::Reference:
  case ParameterKind::Object:
  case ParameterKind::Built:
  case ParameterKind::Ended:
    if (param.kind == ParameterKind::Reference || param.kind == ParameterKind::Ended ||
        !shapeAt(param.shape).movable)
      showAddress(value);
    if (param.kind != ParameterKind::Built)
      showCells(param.shape, asPointer(value));
  }
}

void showBuilt(const Parameter& result, uint64_t address) {
  if (!shapeAt(result.shape).movable)
    showAddress(address);
}

void build(Bytes object, uint32_t shape, const Decision& decision, uint32_t first) {
  for (const plan::Cell& cell : rows(shapeAt(shape).cells)) {
    uint64_t bits = 0;
    if (cell.fill == Fill::Decided)
      bits = core::toBits(cell.type, decision.value(first + cell.offset, cell.type, cell.mask));
    else if (cell.fill == Fill::Table)
      bits = asWord(unwindleAddresses[cell.table]);
    std::memcpy(object + cell.offset, &bits, sizeInMemory(cell.type));
  }
}

core::KnownObject nameFrom(core::CalleeId callee) {
  auto index = static_cast<uint32_t>(callee);
  return {index, state->callCounts[index]};
}

Bytes newObject(const Parameter& param, core::KnownObject known) {
  if (param.shape == absent)
    return supplyBlock(core::opaqueSize, 16, &known);
  const plan::Shape& shape = shapeAt(param.shape);
  return supplyBlock(size_t{shape.size} * param.elements, shape.alignment,
                     param.kind == ParameterKind::Object && shape.movable ? nullptr : &known);
}

uint64_t supply(const Parameter& param, core::CalleeId callee, const Decision& decision) {
  if (param.kind == ParameterKind::Void)
    return 0;
  if (param.kind == ParameterKind::Scalar)
    return core::toBits(param.type, decision.value(0, param.type, param.mask));
  if (param.nullable && decision.isNull())
    return 0;
  if (param.function != absent)
    return asWord(unwindleAddresses[param.function]);
  Bytes object = newObject(param, nameFrom(callee));
  if (param.shape != absent && param.kind != ParameterKind::Built &&
      param.kind != ParameterKind::Text)
    for (uint32_t element = 0; element < param.elements; ++element) {
      uint32_t offset = element * shapeAt(param.shape).size;
      build(object + offset, param.shape, decision, offset);
      if (isWatched(param.kind))
        watch(object + offset, param.shape);
    }
  return asWord(object);
}

bool canDo(const plan::Stub& stub, const Decision& decision) {
  return decision.throws() &&
         (rows(state->plan->types)[decision.thrown].isStructured ? stub.mayRaise : stub.mayThrow);
}

void freeForDestructor(const plan::Stub& stub, Registers& registers) {
  Passed scratch;
  Bytes object = asPointer(fetch(rows(stub.signature.parameters)[0], registers, scratch));
  // Microsoft's deleting destructor is told whether to free one object, or an array.
  uint64_t request = state->plan->isMicrosoft ? registers.integers[1] : 1;
  if ((request & 2) != 0)
    endPath(core::Ending::MissingFunction);
  if ((request & 1) != 0)
    deallocate(object, {core::HeapFamily::New});
}

void respond(const plan::Stub& stub, Registers& registers, const Decision& decision) {
  Rows params = rows(stub.signature.parameters);
  Passed scratch;
  for (uint32_t index = 0; index < params.size(); ++index)
    if (params[index].kind == ParameterKind::Built || params[index].writable)
      if (Bytes object = asPointer(fetch(params[index], registers, scratch)))
        build(object, params[index].shape, decision, core::firstNumberOf(index));

  const Parameter& result = stub.signature.result;
  uint64_t value = 0;
  if (result.kind == ParameterKind::Object) {
    value =
        result.isDirect ? asWord(scratch.words) : *wordAt(registers, stub.signature.resultAddress);
    build(asPointer(value), result.shape, decision, 0);
  } else if (result.kind == ParameterKind::Storage && !(result.nullable && decision.isNull())) {
    core::KnownObject known = nameFrom(stub.callee);
    value = asWord(supplyBlock(registers.integers[0], storageAlignment, &known));
  } else {
    value = supply(result, stub.callee, decision);
  }
  // With no result, the trampoline returns the first argument, as Microsoft's constructors must.
  deliver(result, registers, value);
}

void hold(void* handle) {
  size_t kept = 0;
  for (void* other : Rows{state->coroutines, state->coroutineCount})
    if (other != handle)
      state->coroutines[kept++] = other;
  if (handle && kept < core::coroutineLimit)
    state->coroutines[kept++] = handle;
  state->coroutineCount = kept;
}

void holdCoroutinesIn(const Parameter& param, uint64_t value) {
  if (state->plan->driver == absent || currentEntry().isMain)
    return;
  if (param.promiseOffset != 0)
    hold(asPointer(value - param.promiseOffset));
  if (param.kind == ParameterKind::Object)
    for (const plan::Cell& cell : rows(shapeAt(param.shape).cells))
      if (void* handle = nullptr; cell.isHandle) {
        std::memcpy(static_cast<void*>(&handle), asPointer(value) + cell.offset, sizeof handle);
        hold(handle);
      }
}

bool isToResume() {
  Registers registers{};
  Passed scratch;
  unwindleCallStub(state->plan->driver, &registers);
  return fetch(rows(state->plan->stubs)[state->plan->driver].signature.result, registers,
               scratch) != 0;
}

void driveCoroutines() {
  while (state->coroutineCount != 0) {
    void* handle = state->coroutines[state->coroutineCount - 1];
    auto* functions = static_cast<void (**)(void*)>(handle);
    bool isAlive = isAllocated(handle);
    bool resumes = isAlive && functions[0] && isToResume();
    state->coroutineCount -= resumes ? 0 : 1;
    if (isAlive)
      functions[resumes ? 0 : 1](handle);
  }
}

void reportReturn(const plan::Entry& entry, Registers& registers, Bytes resultObject) {
  const Parameter& result = entry.signature.result;
  Passed scratch;
  uint64_t value = result.kind == ParameterKind::Object && !result.isDirect
                       ? asWord(resultObject)
                       : fetch(result, registers, scratch);
  holdCoroutinesIn(result, value);
  driveCoroutines();
  showMemoryAtEnd();
  beginRecord(EventKind::Return);
  if (result.kind == ParameterKind::Reference)
    showAddress(value);
  else
    show(result, value);
  if (Rows params = rows(entry.signature.parameters);
      !params.empty() && params[0].kind == ParameterKind::Built)
    showCells(params[0].shape, resultObject);
  for (const plan::Global& global : rows(state->plan->globals))
    showCells(global.shape, static_cast<Bytes>(unwindleAddresses[global.address]));
}

struct Entering {
  const plan::Entry& entry;
  Registers registers;
  Bytes resultObject = nullptr;
};

void enter(void* argument) {
  auto& [entry, registers, resultObject] = *static_cast<Entering*>(argument);
  // A flag that a compiler forgets to set must read alike each time that its path runs, and read
  // as false on some paths and true on others.
  int litter = (state->run->seed + state->run->overrides.count) % 2 == 0 ? 0xff : 0;
  uint64_t clobbered = unwindleEnter(unwindleAddresses[entry.address], &registers,
                                     entry.signature.stackSize, litter);
  leakReport(core::LeakReport::ClobberedRegisters) |= clobbered != 0 ? 1 : 0;
  reportReturn(entry, registers, resultObject);
}

void callEntry(const plan::Entry& entry, bool isFirst) {
  alignas(16) unsigned char stack[plan::stackArgumentLimit];
  Entering entering{entry, {.stack = stack}};
  if (uint64_t* word = wordAt(entering.registers, entry.signature.resultAddress))
    *word = asWord(entering.resultObject =
                       newObject(entry.signature.result, {core::KnownObject::result, 1}));
  Rows params = rows(entry.signature.parameters);
  uint64_t given[core::repeatableArguments] = {};
  for (size_t index = 0; index < params.size(); ++index) {
    core::CalleeId callee = rows(entry.arguments)[index];
    Decision decision = ask(callee);
    uint64_t value = decision.repeats - 1 < core::repeatableArguments
                         ? given[decision.repeats - 1]
                         : supply(params[index], callee, decision);
    if (index < core::repeatableArguments)
      given[index] = value;
    deliver(params[index], entering.registers, value);
    if (params[index].kind == ParameterKind::Built)
      entering.resultObject = asPointer(value);
  }
  if (isFirst)
    state->fixedWatches = state->watchedCount;
  callCatching(enter, &entering);
}

} // namespace

State* state;

Decision ask(core::CalleeId callee) {
  auto index = static_cast<uint32_t>(callee);
  uint32_t nth = ++state->callCounts[index];
  Decision seeded =
      core::defaultDecision(state->run->seed, rows(state->plan->keyHashes)[index], nth);
  for (const core::Override& given : rows(state->run->overrides))
    if (given.callee == callee && given.nth == nth)
      return given.applyTo(seeded);
  return seeded;
}

void raise(const Decision& decision) {
  const plan::ExceptionType& type = rows(state->plan->types)[decision.thrown];
  if (type.isStructured)
    return raiseStructured(type.code);
  void* object = allocateException(shapeAt(type.shape).size);
  build(static_cast<Bytes>(object), type.shape, decision, 0);
  throwException(object, unwindleAddresses[type.typeInfo]);
}

bool beginPath() {
  state->run = &rows(state->plan->runs)[state->shared->run];
  state->shared->isRunning = true;
  state->stubCalls = 0;
  state->coroutineCount = 0;
  state->lastResume = nullptr;
  state->mustExit = currentEntry().isMain;
  state->hasEntered = false;
  std::memset(state->callCounts, 0, state->plan->keyHashes.count * sizeof(uint32_t));
  std::memset(state->leakReport, 0, sizeof state->leakReport);
  resetHeap();
  resetExceptions();
  nameGlobals();
  std::set_terminate([] {
    showMemoryAtEnd();
    endPath(core::Ending::Terminate);
  });
  for (const plan::Global& global : rows(state->plan->globals))
    if (global.callee != absent)
      build(static_cast<Bytes>(unwindleAddresses[global.address]), global.shape,
            ask(core::CalleeId{global.callee}), 0);
  return !state->shared->leavesEntryOut();
}

void recordEscape(uint64_t nameHash, const void* object) {
  showMemoryAtEnd();
  beginRecord(EventKind::Escape);
  addWord(nameHash);
  for (const plan::ExceptionType& type : rows(state->plan->types))
    if (type.nameHash == nameHash)
      showCells(type.shape, static_cast<const unsigned char*>(object));
}

void runEntry(const plan::Entry& entry) {
  watchGlobals();
  callEntry(entry, /*isFirst=*/true);
  while (entry.mayBeRepeated && ask(core::CalleeId{state->plan->repeater}).isAffirmed())
    callEntry(entry, /*isFirst=*/false);
}

} // namespace unwindle::runtime

using namespace unwindle::runtime;

void unwindleCallStub(uint32_t index, Registers* registers) {
  if (++state->stubCalls > unwindle::core::callLimit)
    endPath(unwindle::core::Ending::Cut);
  const unwindle::plan::Stub& stub = rows(state->plan->stubs)[index];
  uint32_t earlier = state->watchedCount;
  for (const Parameter& param : rows(stub.signature.parameters))
    if (Passed scratch; isWatched(param.kind) && param.shape != absent && !stub.isOfHeap)
      watch(asPointer(fetch(param, *registers, scratch)), param.shape, watchedBytes(param.kind));
  unwindle::core::Window window = showMemoryAtCall(stub, earlier);
  beginRecord(EventKind::Call, static_cast<uint32_t>(stub.callee));
  for (const Parameter& param : rows(stub.signature.parameters)) {
    Passed scratch;
    uint64_t value = fetch(param, *registers, scratch);
    show(param, value);
    holdCoroutinesIn(param, value);
  }
  if (const uint64_t* address = wordAt(*registers, stub.signature.resultAddress))
    showBuilt(stub.signature.result, *address);

  Decision decision = ask(stub.callee);
  overwrite(window, decision);
  if (stub.deletes)
    freeForDestructor(stub, *registers);
  if (!canDo(stub, decision))
    decision.thrown = !stub.mayReturn && stub.mayThrow ? 0 : Decision::noThrow;
  if (decision.throws())
    raise(decision);
  if (!stub.mayReturn)
    endPath(unwindle::core::Ending::Cut);
  respond(stub, *registers, decision);
}
