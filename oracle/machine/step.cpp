// The step loop, data, branches and calls.

#include "oracle/machine/arithmetic.h"
#include "oracle/machine/machine.h"

#include <cmath>

namespace unwindle::machine {

using namespace core;

namespace {

constexpr uint64_t closedStepLimit = 100'000'000;
constexpr uint64_t openStepLimit = 2'000'000;
constexpr size_t depthLimit = 20'000;

bool needsOnlySign(const Compute& node, Type to, Value left, Value right) {
  if (isComparison(node.operation))
    return left == 0 || right == 0;
  return isUnary(node.operation) && (to == Type::Bool || to == Type::I32 || to == Type::I64);
}

} // namespace

Status Machine::run(Observer& with) {
  observer = &with;
  uint64_t limit = entry->isMain ? closedStepLimit : openStepLimit;
  try {
    if (steps == 0) {
      ++steps;
      startProgram();
    }
    if (uint32_t option = std::exchange(chosenOption, none); option != none) {
      if (pendingChoice.kind == Choice::Kind::PassWall)
        passWall(option == 0);
      else if (const Instruction& waiting = at(frame().point);
               pendingChoice.kind == Choice::Kind::Allocation)
        execute(std::get<Perform>(waiting.statement->node), waiting);
      else
        option == 0 ? continueExit() : stopUnwinding();
    }
    while (status == Status::Running) {
      if (++steps > limit)
        overLimit("more than " + std::to_string(limit) + " steps on one path");
      step();
    }
  } catch (Fault& fault) {
    // After the observer has lost interest, the rest of the step does not count.
    if (status != Status::Dismissed) {
      status = fault.status;
      lastFault = std::move(fault);
    }
  }
  return status;
}

// A call for each step would cost as much as many a step does.
[[gnu::always_inline]] inline void Machine::step() {
  Point point = frame().point;
  while (at(point).isStructure)
    ++point;
  frame().point = point;
  const Instruction& instruction = at(point);
  switch (instruction.role) {
  case Role::Statement:
    if (instruction.yields && !strandsOfFrame().takeTurn())
      return schedule();
    return std::visit(
        [&]<class Node>(const Node& node) {
          if constexpr (!isStructure<Node>)
            this->execute(node, instruction);
        },
        instruction.statement->node);
  case Role::Jump: frame().point = instruction.target; return;
  case Role::EndScope: return beginExit({Exit::Kind::FallOut, frame().point + 1});
  case Role::EndCleanup: return continueExit();
  case Role::EndSearch: return endSearchBlock();
  case Role::EndChild: return strandsOfFrame().endChild() ? forgetSequencedAccesses() : schedule();
  case Role::Stub: return callStub(*program().functions[frame().function].stub);
  case Role::EndFunction:
    if (program().functions[frame().function].result)
      undefined("flowing off the end of a function that returns a value");
    return leave(0);
  }
}

void Machine::offer(Choice::Kind kind, uint64_t site, uint32_t options) {
  if (status == Status::Running) {
    pendingChoice = {kind, site << 1 >> 1, options};
    status = Status::Choosing;
  }
}

void Machine::choose(uint32_t option) {
  status = Status::Running;
  switch (pendingChoice.kind) {
  case Choice::Kind::Option:
    frame().point = code->branches[at(frame().point).target][option];
    break;
  case Choice::Kind::Strand: strandsOfFrame().switchTo(strandsOfFrame().runnable()[option]); break;
  case Choice::Kind::Allocation:
    failsNext = option == 0;
    chosenOption = option;
    break;
  case Choice::Kind::StopUnwinding: exits.back().mayGoOn = option == 0; [[fallthrough]];
  case Choice::Kind::PassWall: chosenOption = option; break;
  }
}

Value Machine::evaluate(const Operand& operand) const {
  switch (operand.kind) {
  case Operand::Kind::Register: return registers[frames.back().firstRegister + operand.id];
  case Operand::Kind::Constant: break;
  case Operand::Kind::Slot:
    return memory.slot(frames.back().firstBlock + operand.id).bits + operand.value;
  case Operand::Kind::Global: return code->globalAddresses[operand.id].bits + operand.value;
  case Operand::Kind::Function: return Pointer::to(Space::Function, operand.id).bits;
  }
  return operand.value;
}

void Machine::execute(const Compute& node, const Instruction& /*instruction*/) {
  Type to = program().functions[frame().function].registers[node.result];
  Value left = evaluate(node.left);
  Value right = evaluate(node.right);
  Value result = compute(node, to, left, right, memory);
  if (hasAnyMagnitude(left) || hasAnyMagnitude(right)) [[unlikely]]
    memory.hasUsedUnspecified |= !needsOnlySign(node, to, left, right);
  if (isComparison(node.operation) && node.type != Type::Ptr && node.type != Type::Bool) {
    auto whole = [&](Value value) {
      double number = asDouble(value);
      if (!isFloating(node.type))
        return value;
      return std::abs(number) < 1e18 ? static_cast<Value>(static_cast<int64_t>(number)) : 0;
    };
    observer->compared(frame().point, whole(left), whole(right), result != 0);
  }
  registerOf(node.result) = result;
  advance();
}

void Machine::execute(const Load& node, const Instruction& instruction) {
  Type type = program().functions[frame().function].registers[node.result];
  Pointer address = pointer(node.address);
  if (instruction.mayRace)
    noteAccess(address, type, false);
  registerOf(node.result) = memory.load(address, type);
  advance();
}

void Machine::execute(const Store& node, const Instruction& instruction) {
  Pointer address = pointer(node.address);
  if (instruction.mayRace)
    noteAccess(address, node.type, true);
  memory.store(address, node.type, evaluate(node.value));
  advance();
}

void Machine::execute(const If& node, const Instruction& instruction) {
  frame().point = evaluate(node.condition) != 0 ? frame().point + 1 : instruction.target;
}

void Machine::execute(const Choose& node, const Instruction& /*instruction*/) {
  offer(Choice::Kind::Option, frame().point, node.options.size());
  pendingChoice.usual = node.usual.option;
}

void Machine::execute(const Rely& node, const Instruction& /*instruction*/) {
  observer->relies(node.rule);
  advance();
}

void Machine::execute(const Stop& node, const Instruction& /*instruction*/) {
  switch (node.kind) {
  case Stop::Kind::Undefined: undefined(node.reason);
  case Stop::Kind::Unsupported: unsupported(node.reason);
  case Stop::Kind::Impossible: throw Fault{Status::Impossible, node.reason};
  }
}

void Machine::execute(const Call& node, const Instruction& /*instruction*/) {
  llvm::SmallVector<Value, 8> arguments;
  for (const Operand& argument : node.arguments)
    arguments.push_back(evaluate(argument));
  FunctionId callee{node.callee.id};
  if (node.callee.kind != Operand::Kind::Function) {
    callee = functionAt(pointer(node.callee), arguments.size());
    const Function& caller = program().functions[frame().function];
    const Function& function = program().functions[callee];
    bool fits = !node.result || function.result == caller.registers[*node.result];
    for (uint32_t index = 0; index < arguments.size(); ++index)
      if (const Operand& argument = node.arguments[index]; argument.kind == Operand::Kind::Register)
        fits &= caller.registers[Register{argument.id}] == function.registers[Register{index}];
    if (!fits)
      undefined("a call through a pointer of another function type");
  }
  observer->calls(frame().point);
  enter(callee, arguments, Caller::Code);
  if (const std::optional<Stub>& stub = program().functions[callee].stub)
    callStub(*stub);
}

FunctionId Machine::functionAt(Pointer address, size_t argumentCount) const {
  if (address.space() != Space::Function)
    undefined("a call through a pointer that is not to a function");
  FunctionId id{address.block()};
  const Function& function = program().functions[id];
  if (function.parameterCount != argumentCount)
    undefined("a call through a pointer of another function type");
  return id;
}

void Machine::enter(FunctionId function, llvm::ArrayRef<Value> arguments, Caller caller) {
  const Function& callee = program().functions[function];
  hasCalledLibrary |= callee.provider == Provider::Library &&
                      (callee.symbol.starts_with("_ZN") || callee.symbol.starts_with("_ZSt"));
  pushFrame(function, code->bodies[function].start,
            callee.resumable ? memory.allocateFrame(callee.slots) : memory.pushFrame(callee.slots),
            caller);
  for (SlotId slot : code->bodies[function].skippableSlots)
    memory.renewSlot(frame().firstBlock + indexOf(slot), /*begins=*/false);
  std::ranges::copy(arguments, registers.begin() + frame().firstRegister);
}

void Machine::pushFrame(FunctionId function, Point point, uint32_t firstBlock, Caller caller) {
  if (frames.size() == depthLimit)
    overLimit("calls nested more than " + std::to_string(depthLimit) + " deep");
  auto height = [](const auto& stack) { return static_cast<uint32_t>(stack.size()); };
  frames.emplace_back(function, point, caller, height(registers), firstBlock, height(cleanups),
                      height(exits), height(strands), height(accesses));
  registers.resize(registers.size() + program().functions[function].registers.size());
}

Caller Machine::popFrame(bool keepsSlots) {
  const Frame& top = frame();
  registers.resize(top.firstRegister);
  const Function& function = program().functions[top.function];
  if (top.caller != Caller::Search && !function.resumable) {
    memory.popFrame(top.firstBlock);
  } else if (top.caller != Caller::Search && !keepsSlots) {
    if (top.isSuperseded)
      undefined("a return from a frame whose copy has been resumed");
    forgetSavedFrame();
    memory.releaseFrame(top.firstBlock, function.slots);
  }
  for (; !automatics.empty() && automatics.back().frame + 1 == frames.size(); automatics.pop_back())
    memory.release(automatics.back().block);
  cleanups.resize(top.firstCleanup);
  strands.resize(top.firstStrand);
  accesses.resize(top.firstAccess);
  if (!top.frees.isNull())
    memory.release(top.frees);
  Caller caller = top.caller;
  frames.pop_back();
  return caller;
}

void Machine::leave(Value result) {
  switch (popFrame()) {
  case Caller::Code: return resume(result);
  case Caller::Startup: return startEntry();
  case Caller::Entry: return entryReturned(result);
  case Caller::Driver: return obeyDriver(result != 0);
  case Caller::EscapeRelease: return endCall();
  case Caller::ExitHandler:
    return runExitHandler();
    // [terminate.handler] forbids this, and the libraries then call abort.
  case Caller::TerminateHandler: return end(Ending::Abort);
  case Caller::Discard: return unwind(searches.back().found);
  case Caller::Search: llvm_unreachable("no return leaves a filter or an early block");
  }
}

void Machine::resume(Value result) {
  const auto& node = at(frame().point).statement->node;
  const auto* call = std::get_if<Call>(&node);
  if (const std::optional<Register>& to = call ? call->result : std::get<Perform>(node).result)
    registerOf(*to) = result;
  advance();
}

} // namespace unwindle::machine
