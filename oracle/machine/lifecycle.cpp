// The life of a program: start-up, the entry, what it left behind, and the handlers at exit.

#include "oracle/machine/machine.h"

namespace unwindle::machine {

using namespace core;

void Machine::startProgram() {
  for (GlobalId id : code->surroundings.at(entry->function).globals)
    name(code->globalAddresses[indexOf(id)], program().shapes[*program().globals[id].shape].size,
         {indexOf(id), 0});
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
  bool isFirst = !std::exchange(hasEntered, true);
  returned.reset();
  if (isFirst) {
    watched.clear();
    for (GlobalId id : code->surroundings.at(entry->function).globals)
      watch(code->globalAddresses[indexOf(id)], *program().globals[id].shape,
            {Label::Kind::Cell, {indexOf(id), 0}}, !program().globals[id].isConstant);
  }
  const auto& [params, result] = entry->signature;
  llvm::SmallVector<Value, 8> arguments;
  if (result.kind == ParameterKind::Object) {
    const Shape& shape = program().shapes[*result.shape];
    entryResult = memory.allocate(shape.size, Origin::Environment);
    if (!shape.movable)
      name(entryResult, shape.size, {KnownObject::result, 1});
    arguments.push_back(entryResult.bits);
  }
  size_t first = arguments.size();
  for (uint32_t index = 0; index < params.size(); ++index) {
    Question question{.callee = entry->arguments[index], .supplies = &params[index]};
    for (uint32_t earlier = 0; earlier < std::min(index, repeatableArguments); ++earlier)
      if (params[index].mayRepeat(params[earlier]) && arguments[first + earlier] != 0)
        question.repeatable |= 1U << earlier;
    Decision decision = ask(question);
    if (decision.repeats != 0 && !question.allows(decision))
      unspecified("the environment passes one pointer for arguments that cannot share it");
    arguments.push_back(decision.repeats != 0 ? Value(arguments[first + decision.repeats - 1])
                                              : supply(params[index], question.callee, decision));
    if (params[index].kind == ParameterKind::Built)
      entryResult = Pointer{arguments.back()};
  }
  if (isFirst)
    fixedWatches = watched.size();
  enter(entry->function, arguments, Caller::Entry);
}

void Machine::entryReturned(Value result) {
  if (entry->isMain) {
    memory.hasUsedUnspecified |= hasAnyMagnitude(result);
    exitStatus = result;
    return reportLeaks();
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
  showMemoryAtEnd(event);
  emit(event);
  endCall();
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
  showMemoryAtEnd(event);
  emit(event);
  if (!release(object, Caller::EscapeRelease))
    endCall();
}

void Machine::endCall() {
  static const Parameter answer{ParameterKind::Scalar, Type::Bool};
  if (status != Status::Running || !code->surroundings.at(entry->function).hasHiddenState ||
      !ask({.callee = *program().repeater, .supplies = &answer, .kind = Question::Kind::Repetition})
           .isAffirmed())
    return reportLeaks();
  // A guard may still be held.
  if (hasSkippedCleanups)
    unspecified("another call after a structured exception has passed over cleanups");
  startEntry();
}

void Machine::reportLeaks() {
  uint64_t unthrown = llvm::count_if(memory.heapBlocks(), [](const Memory::Block& block) {
    return block.live && block.origin == Origin::Exception;
  });
  Event event{EventKind::LeakReport};
  event.words.resize(indexOf(LeakReport::Count));
  event.words[indexOf(LeakReport::OpenHandlers)].value = caught.size();
  event.words[indexOf(LeakReport::UnthrownExceptions)].value = unthrown - exceptions.size();
  event.words[indexOf(LeakReport::Allocations)] = allocationsLeft();
  // Microsoft's exceptions live on the stack, and its guards stay held if their cleanup is skipped.
  if (hasMicrosoftAbi(program().platform))
    event.words[indexOf(LeakReport::UnthrownExceptions)].value = 0;
  // A throw whose operand is suspended may or may not have obtained its storage.
  if (!savedFrames.empty())
    event.words[indexOf(LeakReport::UnthrownExceptions)] = {Word::Kind::Anything};
  if (hasSkippedCleanups)
    event.words[indexOf(LeakReport::HeldGuards)] = {Word::Kind::Anything};
  // One form of operator new or delete that the case replaces may call another in any way.
  if (program().showsMemory && !hasLooseFree && !code->replacesHeap)
    showWord(event, {Word::Kind::Number, 0}, {Label::Kind::WrongFrees});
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
