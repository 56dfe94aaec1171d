// The life of a program: start-up, the entry, what it left behind, and the handlers at exit.

#include "lowering/proof/runner.h"

namespace unwindle::proof {

using core::EventKind;
using core::LeakReport;
using core::ParameterKind;

void Runner::begin() {
  attach();
  for (Kept counter : {Kept::Allocations, Kept::ShownAllocations})
    side->cells.set({Kind::Kept, counter}, number(32, 0));
  for (core::GlobalId id : interface.code.surroundings.at(entry.function).globals)
    name(blockIn(Space::Global, indexOf(id)), {indexOf(id), 0});
  for (Block global : mutableGlobals())
    if (describeGlobal(global).size <= mutableGlobalLimit)
      writeImage(global, side->cells);
}

void Runner::decideGlobal(core::GlobalId global, PathContext::Decision& decision) {
  build(pointerTo({blockIn(Space::Global, indexOf(global))}),
        *interface.program.globals[global].shape, decision, 0);
}

void Runner::reserveResult(Block block) {
  Term size = terms.constant(64, interface.program.shapes[*entry.signature.result.shape].size);
  Value object = pointerTo({allocate(size, core::Origin::Environment, block)});
  side->cells.set({Kind::Kept, Kept::Result}, object);
  side->cells.set({Kind::Argument, 0}, object);
  if (!interface.hasMovableResult(entry))
    name(block, {core::KnownObject::result, 1});
}

void Runner::releaseResult() {
  // A movable one may have lain in the right side's frame, which is gone. The event shows its
  // value.
  if (which == Side::Left && interface.hasMovableResult(entry))
    pathContext.state->pairs.eraseAll(Kind::Watched, placeOf(kept(Kept::Result)).block);
  side->cells.erase({Kind::Kept, Kept::Result});
}

void Runner::decideArgument(uint32_t index, PathContext::Decision& decision) {
  const core::Parameter& param = entry.signature.parameters[index];
  Value argument = supply(param, decision);
  side->cells.set({Kind::Argument, 0, index + 1}, argument);
  if (param.kind == ParameterKind::Built)
    side->cells.set({Kind::Kept, Kept::Result}, argument);
  if (side->phase == Phase::Starting)
    lists.fixedWatches = lists.watched.size();
}

void Runner::leaveIdle(bool isCalledAgain) {
  attach();
  side->phase = isCalledAgain ? Phase::Reentering : Phase::Leaving;
}

void Runner::stepLifecycle() {
  if (side->phase == Phase::Starting) {
    if (std::optional<Block> function = startup(side->startupsRun++))
      return call(*function, {}, Caller::Lifecycle);
    watchGlobals();
  }
  if (side->phase == Phase::Starting || side->phase == Phase::Reentering) {
    llvm::SmallVector<Value, 8> arguments;
    for (const Cell& cell : side->cells.between({Kind::Argument, 0}, {Kind::Argument, 1}))
      arguments.push_back(cell.value);
    side->cells.eraseAll(Kind::Argument, 0);
    side->phase = Phase::InEntry;
    return enterEntry(arguments);
  }
  if (side->phase == Phase::AfterEntry &&
      interface.code.surroundings.at(entry.function).hasHiddenState) {

    side->phase = Phase::Idle;
    halt = {Halt::Kind::Idle};
    return;
  }
  if (side->phase == Phase::AfterEntry || side->phase == Phase::Leaving)
    return reportLeaks();

  // [basic.start.term]: thread-local objects go first. A handler may register more.
  std::vector<ExitHandler>& handlers = side->exitHandlers;
  if (handlers.empty()) {
    Value status = kept(Kept::ExitStatus);
    return end(core::Ending::Exit,
               {terms.both(status.bits, terms.constant(32, 0xff)), status.poison});
  }
  auto next = std::ranges::max_element(handlers.rbegin(), handlers.rend(), {}, &ExitHandler::scope);
  ExitHandler handler = *next;
  handlers.erase(std::next(next).base());
  Value argument = handler.argument == Block::None ? number(64, 0)
                                                   : pointerTo({handler.argument, handler.offset});
  call(handler.function, handler.takesArgument != 0 ? Values(argument) : Values(),
       Caller::Lifecycle);
}

void Runner::entryReturned(Value result) {
  side->phase = Phase::AfterEntry;
  side->cells.set({Kind::Kept, Kept::ExitStatus}, entry.isMain ? result : number(32, 0));
  if (entry.isMain)
    return;
  llvm::SmallVector<Word, 6> words;
  const auto& [params, param] = entry.signature;
  if (param.kind == ParameterKind::Reference)
    words.push_back(addressWord(result));
  else
    show(words, param, param.kind == ParameterKind::Object ? kept(Kept::Result) : result);
  if (!params.empty() && params[0].kind == ParameterKind::Built)
    showCells(words, params[0].shape, kept(Kept::Result));
  for (core::GlobalId id : interface.code.observedGlobals)
    showCells(words, interface.program.globals[id].shape,
              pointerTo({blockIn(Space::Global, indexOf(id))}));
  releaseResult();
  emit(EventKind::Return, 0, std::move(words));
  showMemoryAtEnd();
}

// The environment catches whatever leaves an open entry.
void Runner::entryThrew() {
  popFrame();
  side->phase = Phase::AfterEntry;
  side->cells.set({Kind::Kept, Kept::ExitStatus}, number(32, 0));
  releaseResult();
  Block object = side->inFlight.back();
  side->inFlight.pop_back();
  Exception exception = exceptionAt(object);
  llvm::SmallVector<Word, 6> words;
  auto add = [&](uint64_t value) { words.push_back({Word::Kind::Number, number(64, value)}); };
  if (exception.isStructured()) {
    add(core::structuredName);
    add(exception.code);
  } else if (pathContext.typeSets[exception.types].size() > 1) {
    // Nothing has looked at it yet, so it is enough that both sides have the same one.
    add(indexOf(object));
  } else {
    const core::ExceptionType& type = interface.program.types[typeOf(object)];
    add(core::hashText(type.mangledName.c_str()));
    if (!type.mangledName.empty())
      showCells(words, type.shape, pointerTo({object}));
    else if (!pathContext.isConcrete())
      add(indexOf(typeOf(object)));
  }
  emit(EventKind::Escape, 0, std::move(words));
  showMemoryAtEnd();
  release(object, Caller::Lifecycle);
}

void Runner::reportLeaks() {
  side->phase = Phase::Exiting;
  llvm::SmallVector<Word, 6> words(indexOf(LeakReport::Count), {Word::Kind::Number, number(64, 0)});
  auto set = [&](LeakReport part, uint64_t count) {
    words[indexOf(part)].value = number(64, count);
  };
  set(LeakReport::OpenHandlers, side->caught.size() + side->inFlight.size());
  if (!hasMicrosoftAbi(interface.program.platform))
    set(LeakReport::UnthrownExceptions,
        llvm::count(llvm::map_range(side->heap, [](const Allocation& each) { return each.origin; }),
                    indexOf(core::Origin::Exception)) -
            side->exceptions.size());
  set(LeakReport::HeldGuards, side->heldGuards);
  if (which == Side::Left && side->skippedCleanups != 0)
    words[indexOf(LeakReport::HeldGuards)] = {};
  // [expr.new] lets an allocation be left out, but not once its address has been given away.
  words[indexOf(LeakReport::Allocations)] = {Word::Kind::Between, kept(Kept::Allocations),
                                             core::Type::U32, kept(Kept::ShownAllocations).bits};
  if (which == Side::Left && entry.isMain && !interface.program.showsMemory)
    words[indexOf(LeakReport::Allocations)] = {};
  emit(EventKind::LeakReport, 0, std::move(words));
  if (interface.program.showsMemory)
    halt->memory.push_back(which == Side::Left && side->wrongFrees != 0
                               ? Word{}
                               : Word{Word::Kind::Number, number(64, side->wrongFrees)});
}

// The frames stay as they are natively, but nothing returns to them.
void Runner::exitProgram(Value status) {
  if (side->phase == Phase::Exiting)
    machine::undefined("a call of exit while the program exits");
  side->phase = Phase::Exiting;
  side->cells.set({Kind::Kept, Kept::ExitStatus}, status);
  pushFrame(none, none, Caller::Lifecycle);
  frame().role = Frame::Role::Exit;
}

void Runner::atExit(Value function, ExitHandler::Scope scope, Value argument) {
  if (scope == ExitHandler::Scope::Thread && side->phase == Phase::Exiting)
    machine::unsupported("a thread-local object that is first made while the program exits");
  bool takesArgument = argument.bits != Term::None;
  Place place = takesArgument ? placeOf(argument) : Place{};
  side->exitHandlers.push_back({functionAt(function), scope, takesArgument ? 1U : 0U, place.block,
                                static_cast<int32_t>(place.offset)});
}

} // namespace unwindle::proof
