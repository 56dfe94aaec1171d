// The life of a program: start-up, the entry, what it left behind, and the handlers at exit.

#include "oracle/machine/machine.h"

namespace unwindle::machine {

using namespace core;

void Machine::startProgram() {
  for (GlobalId id : code->decidedGlobals) {
    const Global& global = program().globals[id];
    Parameter param{.kind = ParameterKind::Object, .shape = global.shape};
    build(code->globalAddresses[indexOf(id)], *global.shape,
          ask({.callee = *global.callee, .supplies = &param}), 0);
  }
  if (program().startup)
    enter(*program().startup, {}, Caller::Startup);
  else
    startEntry();
}

void Machine::startEntry() {
  const auto& [params, result] = entry->signature;
  llvm::SmallVector<Value, 8> arguments;
  if (result.kind == ParameterKind::Object) {
    entryResult = memory.allocate(program().shapes[*result.shape].size, Origin::Environment);
    arguments.push_back(entryResult.bits);
  }
  for (size_t index = 0; index < params.size(); ++index) {
    arguments.push_back(supply(
        params[index], ask({.callee = entry->arguments[index], .supplies = &params[index]})));
    if (params[index].kind == ParameterKind::Built)
      entryResult = Pointer{arguments.back()};
  }
  enter(entry->function, arguments, Caller::Entry);
}

void Machine::entryReturned(Value result) {
  if (entry->isMain) {
    memory.hasUsedUnspecified |= hasAnyMagnitude(result);
    exitStatus = result;
    return reportLeakReport();
  }
  const auto& [params, param] = entry->signature;
  if (!returned) {
    returned = result;
    holdCoroutinesIn(param, entryResult);
  }
  if (driveCoroutine())
    return;
  result = *returned;
  Event event{EventKind::Return};
  if (param.kind == ParameterKind::Reference)
    showAddress(event, Pointer{result});
  else
    show(event, param, param.kind == ParameterKind::Object ? entryResult.bits : result);
  if (!params.empty() && params[0].kind == ParameterKind::Built)
    showCells(event, params[0].shape, entryResult);
  for (GlobalId id : code->observedGlobals)
    showCells(event, program().globals[id].shape, code->globalAddresses[indexOf(id)]);
  emit(event);
  reportLeakReport();
}

// The environment catches whatever leaves an open entry.
void Machine::entryThrew() {
  popFrame();
  Pointer object = inFlight.back();
  inFlight.pop_back();
  const Exception& exception = exceptionAt(object);
  Event event{EventKind::Escape};
  if (exception.code) {
    event.words = {{Word::Kind::Number, structuredName}, {Word::Kind::Number, *exception.code}};
  } else if (const ExceptionType& type = program().types[exception.type];
             type.mangledName.empty()) {
    event.words.push_back({Word::Kind::Anything});
  } else {
    event.words.push_back({Word::Kind::Number, hashText(type.mangledName.c_str())});
    showCells(event, type.shape, object);
  }
  emit(event);
  if (!release(object, Caller::EscapeRelease))
    reportLeakReport();
}

void Machine::reportLeakReport() {
  // [expr.new] lets an allocation be left out, but not once its address has been given away.
  uint64_t most = 0;
  uint64_t least = 0;
  uint64_t unthrown = 0;
  for (const Memory::Block& block : memory.heapBlocks()) {
    if (block.live && (block.origin == Origin::New || block.origin == Origin::NewArray)) {
      ++most;
      least += block.shownToEnvironment ? 1 : 0;
    }
    // The state of a coroutine may lie in the frame of its caller, whoever has seen it.
    most += block.live && block.origin == Origin::CoroutineState ? 1 : 0;
    unthrown += block.live && block.origin == Origin::Exception ? 1 : 0;
  }
  Event event{EventKind::LeakReport};
  event.words.resize(indexOf(LeakReport::Count));
  event.words[indexOf(LeakReport::OpenHandlers)].value = caught.size();
  event.words[indexOf(LeakReport::UnthrownExceptions)].value = unthrown - exceptions.size();
  event.words[indexOf(LeakReport::Allocations)] = {Word::Kind::Between, most << 32 | least};
  // Microsoft's exceptions live on the stack, and its guards stay held if their cleanup is skipped.
  if (hasMicrosoftAbi(program().platform))
    event.words[indexOf(LeakReport::UnthrownExceptions)].value = 0;
  // A throw whose operand is suspended may or may not have obtained its storage.
  if (!savedFrames.empty())
    event.words[indexOf(LeakReport::UnthrownExceptions)] = {Word::Kind::Anything};
  if (hasSkippedCleanups)
    event.words[indexOf(LeakReport::HeldGuards)] = {Word::Kind::Anything};
  // A whole program has the library's own allocations among its own.
  if (entry->isMain)
    event.words[indexOf(LeakReport::Allocations)] = {Word::Kind::Anything};
  emit(event);
  exitStatus = exitStatus.value_or(0);
  runExitHandler();
}

// [basic.start.term]: thread-local objects go first. A handler may register more.
void Machine::runExitHandler() {
  std::vector<Pointer>& handlers = threadExitHandlers.empty() ? exitHandlers : threadExitHandlers;
  if (handlers.empty())
    return end(Ending::Exit, *exitStatus & 0xff);
  Pointer handler = handlers.back();
  handlers.pop_back();
  enter(functionAt(handler, 0), {}, Caller::ExitHandler);
}

} // namespace unwindle::machine
