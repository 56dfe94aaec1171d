// Statements and primitives.

#include "lowering/proof/core/core_runner.h"

namespace unwindle::proof {

using core::Operand;
using core::Origin;
using core::Primitive;
using core::Type;
using machine::Role;
using machine::undefined;
using machine::unsupported;

namespace {

/// What Clang does, so that most proofs need no second attempt.
uint32_t usualOption(core::Latitude latitude) {
  return latitude == core::Latitude::ReturnElision ? 1 : 0;
}

[[noreturn]] void stop(const core::Stop& node) {
  using enum core::Stop::Kind;
  if (node.kind == Undefined)
    undefined(node.reason);
  if (node.kind == Unsupported)
    unsupported(node.reason);
  throw machine::Fault{machine::Status::Impossible, node.reason};
}

} // namespace

void CoreRunner::step() {
  const Instruction& instruction = at(frame().point);
  switch (instruction.role) {
  case Role::Statement: break;
  case Role::Jump: frame().point = instruction.target; return;
  case Role::EndScope: return beginExit({Exit::Kind::FallOut, frame().point + 1});
  case Role::EndCleanup: return continueExit();
  case Role::EndSearch: return endSearchBlock();
  case Role::EndChild: return strands().endChild() ? void() : schedule();
  case Role::Stub: llvm_unreachable("a stub has a frame of its own kind");
  case Role::EndFunction:
    if (functionOf(frame()).result)
      undefined("flowing off the end of a function that returns a value");
    return leave({});
  }
  if (instruction.yields && !strands().takeTurn())
    return schedule();
  std::visit(core::Overloaded{
                 [&](const core::Scope&) { advance(); }, [&](const core::Loop&) { advance(); },
                 [&](const core::Label&) { advance(); }, [&](const core::Try&) { advance(); },
                 [&](const core::Guarded&) { advance(); }, [&](const core::Wall&) { advance(); },
                 [&](const core::Rely&) { advance(); }, [&](const core::Stop& node) { stop(node); },
                 [&](const core::Live& node) {
                   retire(stackBlock(frame().owner, indexOf(node.slot)));
                   enrol(frame().point);
                   advance();
                 },
                 [&](const core::Cleanup&) {
                   enrol(frame().point);
                   frame().point = instruction.target;
                 },
                 [&](const core::Goto&) { beginExit({Exit::Kind::Goto, instruction.target}); },
                 [&](const core::Throw& node) {
                   Value object = pointer(node.object);
                   const Allocation* storage = allocationOf(placeOf(object).block);
                   if (!storage || storage->origin != indexOf(Origin::Exception))
                     undefined("a throw of an object that is not from allocate_exception");
                   addException(object, sharedType(node.type), pointer(node.destructor));
                   raise(placeOf(object).block);
                 },
                 [&](const core::Rethrow&) { rethrow(); },
                 [&](const auto& node) { this->execute(node, instruction); }},
             instruction.statement->node);
}

Value CoreRunner::evaluate(const Operand& operand, Type type) {
  auto offset = static_cast<int64_t>(operand.value);
  switch (operand.kind) {
  case Operand::Kind::Constant: return number(widthOf(type), core::toBits(type, operand.value));
  case Operand::Kind::Slot: return pointerTo({stackBlock(frame().owner, operand.id), offset});
  case Operand::Kind::Global:
  case Operand::Kind::Function: return pointerTo({blockOf(operand), offset});
  case Operand::Kind::Register: break;
  }
  const Value* value = side->cells.find({Kind::Register, depth(), operand.id});
  if (!value || pathContext.decide(value->poison))
    unsupported("a read of a register that is not assigned on the way there");
  return {value->bits};
}

void CoreRunner::execute(const core::Load& node, const Instruction& /*instruction*/) {
  Type type = typeOfRegister(node.result);
  unsigned size = core::sizeOf(type);
  Value address = pointer(node.address);
  std::optional<Value> listed = lookUp(address, size);
  Term bits = defined(listed ? *listed : read(locate(address, size), size), "read of");
  if (terms[bits].hasAddress &&
      (type != Type::Ptr || (terms[bits].op != Op::Address && !tablePointerOf(bits))))
    unsupported("a read of an object as one of another type");
  if (type == Type::Bool)
    forbid(terms.invert(terms.binary(Op::UnsignedLess, bits, terms.constant(8, 2))),
           "read of a bool that is neither true nor false");
  assign(node.result, {terms.resize(bits, widthOf(type))});
  advance();
}

void CoreRunner::execute(const core::Store& node, const Instruction& /*instruction*/) {
  unsigned size = core::sizeOf(node.type);
  Term bits = terms.resize(evaluate(node.value, node.type).bits, 8 * size);
  write(locate(pointer(node.address), size, true), {bits});
  advance();
}

void CoreRunner::execute(const core::If& node, const Instruction& instruction) {
  if (Term condition = evaluate(node.condition, Type::Bool).bits; mayBranchOn(condition))
    frame().point = pathContext.decide(condition) ? frame().point + 1 : instruction.target;
}

void CoreRunner::execute(const core::Choose& node, const Instruction& instruction) {
  uint32_t count = node.options.size();
  uint32_t first = 0;
  if (which == Side::Left) {
    first = options.preferred.try_emplace(frame().point, usualOption(node.latitude)).first->second;
    for (size_t next = options.copied; next < options.chosenOnRight.size(); ++next)
      if (options.chosenOnRight[next].first == node.latitude) {
        first = options.chosenOnRight[next].second;
        options.copied = next + 1;
        break;
      }
  }
  uint32_t option = pathContext.chooseLatitude(which, count, first % count);
  if (which == Side::Right)
    options.chosenOnRight.emplace_back(node.latitude, option);
  frame().point = code.branches[instruction.target][option];
}

void CoreRunner::execute(const core::Unordered& /*node*/, const Instruction& /*instruction*/) {
  if (!strands().beginGroup(depth()))
    schedule();
}

void CoreRunner::schedule() {
  llvm::SmallVector<uint32_t, 4> runnable = strands().runnable();
  if (which == Side::Left && options.reversesOrder)
    std::ranges::reverse(runnable);
  // A compiler is likely to go on with the child that it has begun.
  auto current = llvm::find(runnable, frame().strand);
  uint32_t first =
      current != runnable.end() && side->strands[*current].state == Strand::State::Ready
          ? current - runnable.begin()
          : 0;
  strands().switchTo(
      runnable[runnable.size() == 1 ? 0
                                    : pathContext.chooseLatitude(which, runnable.size(), first)]);
}

void CoreRunner::execute(const core::Call& node, const Instruction& /*instruction*/) {
  Block function = functionAt(pointer(node.callee));
  auto found = own.ids.find(function);
  const core::Function& callee =
      found == own.ids.end() ? interface.program.functions[core::FunctionId{numberOf(function)}]
                             : program.functions[core::FunctionId{found->second}];
  bool fits = callee.parameterCount == node.arguments.size() &&
              (!node.result || callee.result == typeOfRegister(*node.result));
  llvm::SmallVector<Value, 8> arguments;
  for (auto [argument, type] : llvm::zip(node.arguments, callee.registers)) {
    fits &= argument.kind != Operand::Kind::Register ||
            typeOfRegister(core::Register{argument.id}) == type;
    arguments.push_back(evaluate(argument, type));
  }
  if (!fits)
    undefined("a call through a pointer of another function type");
  call(function, arguments, Caller::Code);
}

void CoreRunner::resume(Values result) {
  const auto* call = nodeAt<core::Call>(frame().point);
  if (const auto& to = call ? call->result : nodeAt<core::Perform>(frame().point)->result)
    assign(*to, result[0]);
  advance();
}

void CoreRunner::execute(const core::Perform& node, const Instruction& /*instruction*/) {
  llvm::SmallVector<Value, 4> arguments;
  for (auto [argument, type] : llvm::zip(node.arguments, core::describe(node.primitive).parameters))
    arguments.push_back(evaluate(argument, type));
  if (std::optional<Value> result = perform(node, arguments))
    resume(*result);
}

/// Nothing, if control has gone elsewhere.
std::optional<Value> CoreRunner::perform(const core::Perform& node, Values arguments) {
  auto size = [&](size_t index) { return pathContext.settle(arguments[index].bits, "a size"); };
  auto blockAt = [&](size_t index) { return placeOf(arguments[index]).block; };
  switch (node.primitive) {
  case Primitive::CopyBytes:
  case Primitive::MoveBytes: copyBytes(arguments[0], arguments[1], size(2)); break;
  case Primitive::FillBytes:
    fillBytes(locate(arguments[0], size(2), true), size(2), {terms.resize(arguments[1].bits, 8)});
    break;
  case Primitive::ForgetBytes:
    if (spaceOf(blockAt(0)) != Space::Global || !describeGlobal(blockAt(0)).isReadOnly)
      erase(locate(arguments[0], size(1)), size(1));
    break;
  case Primitive::UnspecifyBytes:
    fillBytes(locate(arguments[0], size(1)), size(1), {terms.undef(8)});
    break;
  case Primitive::CompareBytes:
  case Primitive::CompareStrings:
    return compareBytes(arguments[0], arguments[1], size(2),
                        node.primitive == Primitive::CompareStrings);
  case Primitive::StringLength: return number(64, readString(arguments[0], size(1)).size());
  case Primitive::CheckObject:
    if (!tablePointerOf(arguments[0].bits))
      sizeOf(blockAt(0));
    break;
  case Primitive::SameBlock: return number(1, blockAt(0) == blockAt(1));
  case Primitive::Protect: break;
  case Primitive::EndLifetime:
    if (terms[arguments[0].bits].op == Op::Address)
      conceal(placeOf(arguments[0]), size(1));
    break;
  case Primitive::Allocate:
  case Primitive::AllocateAligned:
    return allocateOrFail(arguments[0].bits, static_cast<Origin>(size(1)),
                          arguments.size() > 2 ? size(2) : 0, true);
  case Primitive::AllocateAutomatic: {
    Block block = allocate(arguments[0].bits, Origin::Automatic);
    allocationOf(block)->depth = depth();
    return pointerTo({block});
  }
  case Primitive::Free: deallocate(arguments[0], static_cast<Origin>(size(1))); break;
  case Primitive::FreeSized:
    deallocate(arguments[0], static_cast<Origin>(size(1)), arguments[2].bits, size(3));
    break;
  case Primitive::WasAllocatedAs:
    return number(1, allocationOf(blockAt(0)) && allocationOf(blockAt(0))->origin == size(1));
  case Primitive::AtExit: atExit(arguments[0], ExitHandler::Scope::Program); break;
  case Primitive::AtThreadExit: atExit(arguments[0], ExitHandler::Scope::Thread); break;
  case Primitive::Exit: exitProgram(arguments[0]); return std::nullopt;
  case Primitive::Halt:
    end(core::Ending::Exit, {terms.both(arguments[0].bits, terms.constant(32, 0xff))});
    return std::nullopt;
  case Primitive::Abort: end(core::Ending::Abort); return std::nullopt;
  case Primitive::Print: {
    llvm::SmallVector<std::pair<Type, Value>> values;
    for (size_t index = 2; index + 1 < node.arguments.size(); index += 2) {
      auto type = static_cast<Type>(node.arguments[index].value);
      values.emplace_back(type, evaluate(node.arguments[index + 1], type));
    }
    return print(size(0), arguments[1], values);
  }
  case Primitive::Write: outputBytes(size(0), arguments[1], size(2)); break;
  default: return performOnExceptions(node.primitive, arguments);
  }
  return Value{};
}

std::optional<Value> CoreRunner::performOnExceptions(Primitive primitive, Values arguments) {
  auto object = [&] { return placeOf(arguments[0]).block; };
  auto requireFilter = [&] {
    if (frame().caller != Caller::Search)
      undefined("asking for the exception outside a filter");
  };
  bool isMsvc = hasMicrosoftAbi(program.platform);
  switch (primitive) {
  case Primitive::AllocateException:
    return pointerTo({allocate(arguments[0].bits, Origin::Exception)});
  case Primitive::FreeException:
    std::erase_if(side->exceptions,
                  [&](const Exception& other) { return other.object == object(); });
    deallocate(arguments[0], Origin::Exception);
    return Value{};
  case Primitive::BeginCatch:
    beginCatch(side->inFlight.empty() ? Block::None : side->inFlight.back());
    return Value{};
  case Primitive::EndCatch: return endCatch(Caller::Code) ? std::nullopt : std::optional(Value{});
  case Primitive::CaughtExactly:
    return number(1, !side->inFlight.empty() &&
                         !exceptionAt(side->inFlight.back()).isStructured() &&
                         typeOf(side->inFlight.back()) == typeWithInfo(arguments[0]));
  case Primitive::CurrentException: return currentException();
  case Primitive::RetainException: ++exceptionAt(object()).references; return Value{};
  case Primitive::ReleaseException:
    return release(object(), Caller::Code) ? std::nullopt : std::optional(Value{});
  case Primitive::RethrowException: raise(object()); return std::nullopt;
  case Primitive::RaiseStructured: raiseStructured(arguments); return std::nullopt;
  case Primitive::ExceptionCode: requireFilter(); return exceptionCode();
  case Primitive::ExceptionPointers: requireFilter(); return exceptionPointers();
  case Primitive::Terminate: terminate(); return std::nullopt;
  case Primitive::SetTerminate: return setTerminate(arguments[0]);
  case Primitive::UncaughtExceptions:
    if (!isMsvc)
      return number(32, side->inFlight.size());
    break;
  case Primitive::Trap:
    if (isMsvc)
      break;
    end(core::Ending::Trap);
    return std::nullopt;
  default: break;
  }
  unsupported("the primitive " + std::string(core::describe(primitive).name) + ", in a proof,");
}

} // namespace unwindle::proof
