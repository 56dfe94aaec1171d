// Registers, slots and arithmetic. Each register is a variable, which `ir::reshape` may promote.

#include "lowering/reference/function_writer.h"

namespace unwindle::reference {

using core::Operand;
using core::Operation;
using core::Type;

namespace {

Value* convert(Emitter& out, Type from, Type to, Value* value) {
  if (to == Type::Bool && from != Type::Bool)
    return core::isFloating(from) ? out.CreateFCmpUNE(value, out.constant(from, 0))
                                  : out.CreateIsNotNull(value);
  return out.CreateCast(
      llvm::CastInst::getCastOpcode(value, core::isSigned(from), out.type(to), core::isSigned(to)),
      value, out.type(to));
}

Value* operate(Emitter& out, Operation operation, Type type, Value* left, Value* right) {
  using enum llvm::Instruction::BinaryOps;
  using enum llvm::CmpInst::Predicate;
  // For floating, signed and other operands, from `Add` on and from `Equal` on.
  static constexpr llvm::Instruction::BinaryOps operators[][3] = {
      {FAdd, Add, Add}, {FSub, Sub, Sub}, {FMul, Mul, Mul}, {FDiv, SDiv, UDiv}, {FRem, SRem, URem},
      {And, And, And},  {Or, Or, Or},     {Xor, Xor, Xor},  {Shl, Shl, Shl},    {AShr, AShr, LShr}};
  static constexpr llvm::CmpInst::Predicate comparisons[][3] = {{FCMP_OEQ, ICMP_EQ, ICMP_EQ},
                                                                {FCMP_UNE, ICMP_NE, ICMP_NE},
                                                                {FCMP_OLT, ICMP_SLT, ICMP_ULT},
                                                                {FCMP_OLE, ICMP_SLE, ICMP_ULE}};
  size_t row = core::indexOf(operation) - core::indexOf(Operation::Add);
  size_t column = core::isFloating(type) ? 0 : core::isSigned(type) ? 1 : 2;
  return row < std::size(operators)
             ? out.CreateBinOp(operators[row][column], left, right)
             : out.CreateCmp(comparisons[row - std::size(operators)][column], left, right);
}

Type inMemory(Type type) { return type == Type::Bool ? Type::U8 : type; }

} // namespace

Value* FunctionWriter::variable(Copy& copy, const std::string& name, Type type) {
  return copy.routine.out.variable(name, copy.routine.out.type(type));
}

Value* FunctionWriter::load(Copy& copy, const std::string& name, Type type) {
  return copy.routine.out.CreateLoad(copy.routine.out.type(type), variable(copy, name, type));
}

Value* FunctionWriter::addressOf(Routine& routine, core::Register which) {
  std::string name = fmt::format("register.{}", core::indexOf(which));
  llvm::Type* type = routine.out.type(function.registers[which]);
  return isPrivateTo(routine, which) ? routine.out.variable(name, type)
                                     : inFrame(routine, name, type, {});
}

Value* FunctionWriter::addressOf(Routine& routine, core::SlotId slot) {
  const auto& [name, size, alignment] = function.slots[slot];
  return inFrame(routine, fmt::format("{}.slot{}", name, core::indexOf(slot)),
                 routine.out.bytes(size), llvm::Align(alignment));
}

Value* FunctionWriter::read(Cursor& cursor, const Operand& operand, Type type) {
  Routine& routine = cursor.copy.routine;
  Emitter& out = routine.out;
  switch (operand.kind) {
  case Operand::Kind::Constant: return out.constant(type, operand.value);
  case Operand::Kind::Register:
    return out.CreateLoad(out.type(type), addressOf(routine, core::Register{operand.id}));
  case Operand::Kind::Slot:
    return out.offset(addressOf(routine, core::SlotId{operand.id}), operand.value);
  case Operand::Kind::Global:
  case Operand::Kind::Function: break;
  }
  return module.addressOf(operand);
}

void FunctionWriter::assign(Routine& routine, std::optional<core::Register> target, Value* value) {
  if (!target)
    return;
  if (function.registers[*target] == Type::Bool && value != routine.out.getFalse())
    hasLearnt |= nonzero.insert(*target).second;
  routine.out.CreateStore(value, addressOf(routine, *target));
}

/// The first option of a choice is recorded in such a bool, and what hangs on it is not
/// conditional.
bool FunctionWriter::isAlwaysZero(const Operand& operand) const {
  return operand.kind == Operand::Kind::Register ? !nonzero.contains(core::Register{operand.id})
                                                 : operand == core::constant(0);
}

void FunctionWriter::lower(Cursor& cursor, const core::Compute& node) {
  Emitter& out = cursor.out();
  Value* left = node.type == Type::Bool && isAlwaysZero(node.left)
                    ? out.getFalse()
                    : read(cursor, node.left, node.type);
  auto result = [&]() -> Value* {
    switch (node.operation) {
    case Operation::Copy: return left;
    case Operation::Convert: return convert(out, node.type, function.registers[node.result], left);
    case Operation::Negate:
      return core::isFloating(node.type) ? out.CreateFNeg(left) : out.CreateNeg(left);
    case Operation::Offset: return out.CreatePtrAdd(left, read(cursor, node.right, Type::I64));
    case Operation::Distance: {
      Value* end = out.CreatePtrToInt(left, out.getInt64Ty());
      return out.CreateSub(end,
                           out.CreatePtrToInt(read(cursor, node.right, Type::Ptr), end->getType()));
    }
    default: break;
    }
    // Only the count of a shift can have another type.
    Type given = node.right.kind == Operand::Kind::Register
                     ? function.registers[core::Register{node.right.id}]
                     : node.type;
    return operate(out, node.operation, node.type, left,
                   convert(out, given, node.type, read(cursor, node.right, given)));
  };
  assign(cursor.copy.routine, node.result, result());
}

// The core does not say how an address is aligned.
void FunctionWriter::lower(Cursor& cursor, const core::Load& node) {
  Emitter& out = cursor.out();
  Type type = function.registers[node.result];
  Value* value = out.CreateAlignedLoad(out.type(inMemory(type)),
                                       read(cursor, node.address, Type::Ptr), llvm::Align(1));
  assign(cursor.copy.routine, node.result, convert(out, inMemory(type), type, value));
}

void FunctionWriter::lower(Cursor& cursor, const core::Store& node) {
  Value* value =
      convert(cursor.out(), node.type, inMemory(node.type), read(cursor, node.value, node.type));
  cursor.out().CreateAlignedStore(value, read(cursor, node.address, Type::Ptr), llvm::Align(1));
}

} // namespace unwindle::reference
