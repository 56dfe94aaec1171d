// Registers, slots and arithmetic. Each register is a variable, which `ir::reshape` may promote.

#include "lowering/reference/function_writer.h"

namespace unwindle::reference {

using core::Operand;
using core::Operation;
using core::Type;

namespace {

unsigned bitsOf(Type type) { return type == Type::Bool ? 1 : 8 * core::sizeOf(type); }

std::string convert(Text& text, Type from, Type to, const std::string& value) {
  if (typeName(from) == typeName(to))
    return value;
  if (to == Type::Bool)
    return text.value("{} {} {}, {}", core::isFloating(from) ? "fcmp une" : "icmp ne",
                      typeName(from), value, constantText(from, 0));
  std::string_view cast = core::isSigned(from) ? "sext" : "zext";
  if (core::isFloating(from) && core::isFloating(to))
    cast = to == Type::F64 ? "fpext" : "fptrunc";
  else if (core::isFloating(from))
    cast = core::isSigned(to) ? "fptosi" : "fptoui";
  else if (core::isFloating(to))
    cast = core::isSigned(from) ? "sitofp" : "uitofp";
  else if (bitsOf(to) < bitsOf(from))
    cast = "trunc";
  return text.value("{} {} {} to {}", cast, typeName(from), value, typeName(to));
}

std::string_view instructionFor(Operation operation, Type type) {
  // For floating, signed and other operands, from `Add` on.
  static constexpr std::string_view names[][3] = {{"fadd", "add", "add"},
                                                  {"fsub", "sub", "sub"},
                                                  {"fmul", "mul", "mul"},
                                                  {"fdiv", "sdiv", "udiv"},
                                                  {"", "srem", "urem"},
                                                  {"", "and", "and"},
                                                  {"", "or", "or"},
                                                  {"", "xor", "xor"},
                                                  {"", "shl", "shl"},
                                                  {"", "ashr", "lshr"},
                                                  {"fcmp oeq", "icmp eq", "icmp eq"},
                                                  {"fcmp une", "icmp ne", "icmp ne"},
                                                  {"fcmp olt", "icmp slt", "icmp ult"},
                                                  {"fcmp ole", "icmp sle", "icmp ule"}};
  const auto& row = names[core::indexOf(operation) - core::indexOf(Operation::Add)];
  return core::isFloating(type) ? row[0] : row[core::isSigned(type) ? 1 : 2];
}

Type inMemory(Type type) { return type == Type::Bool ? Type::U8 : type; }

} // namespace

std::string FunctionWriter::variable(Copy& copy, const std::string& name, std::string_view type) {
  return copy.routine.text.inEntry("%" + name, fmt::format("alloca {}", type));
}

std::string FunctionWriter::addressOf(Routine& routine, core::Register which) {
  std::string local = fmt::format("%register.{}", core::indexOf(which));
  std::string allocation = fmt::format("alloca {}", typeName(function.registers[which]));
  if (isPrivateTo(routine, which))
    return routine.text.inEntry(local, allocation);
  return inFrame(routine, local, allocation);
}

std::string FunctionWriter::addressOf(Routine& routine, core::SlotId slot) {
  const auto& [slotName, size, alignment] = function.slots[slot];
  return inFrame(routine, localName(fmt::format("{}.slot{}", slotName, core::indexOf(slot))),
                 fmt::format("alloca [{} x i8], align {}", std::max(size, 1U), alignment));
}

std::string FunctionWriter::read(Cursor& cursor, const Operand& operand, Type type) {
  Routine& routine = cursor.copy.routine;
  switch (operand.kind) {
  case Operand::Kind::Constant: return constantText(type, operand.value);
  case Operand::Kind::Register:
    return routine.text.value("load {}, ptr {}", typeName(type),
                              addressOf(routine, core::Register{operand.id}));
  case Operand::Kind::Slot:
    return routine.text.offset(addressOf(routine, core::SlotId{operand.id}), operand.value);
  case Operand::Kind::Global:
  case Operand::Kind::Function: break;
  }
  return module.addressOf(operand);
}

void FunctionWriter::assign(Routine& routine, std::optional<core::Register> target,
                            const std::string& value) {
  if (!target)
    return;
  Type type = function.registers[*target];
  if (type == Type::Bool && value != "false")
    hasLearnt |= nonzero.insert(*target).second;
  routine.text.line("store {} {}, ptr {}", typeName(type), value, addressOf(routine, *target));
}

/// The first option of a choice is recorded in such a bool, and what hangs on it is not
/// conditional.
bool FunctionWriter::isAlwaysZero(const Operand& operand) const {
  return operand.kind == Operand::Kind::Register ? !nonzero.contains(core::Register{operand.id})
                                                 : operand == core::constant(0);
}

void FunctionWriter::lower(Cursor& cursor, const core::Compute& node) {
  Text& text = cursor.text();
  std::string_view type = typeName(node.type);
  std::string left = node.type == Type::Bool && isAlwaysZero(node.left)
                         ? "false"
                         : read(cursor, node.left, node.type);
  auto result = [&]() -> std::string {
    switch (node.operation) {
    case Operation::Copy: return left;
    case Operation::Convert: return convert(text, node.type, function.registers[node.result], left);
    case Operation::Negate:
      return text.value("{} {} {}{}", core::isFloating(node.type) ? "fneg" : "sub", type,
                        core::isFloating(node.type) ? "" : "0, ", left);
    case Operation::Offset:
      return text.value("getelementptr i8, ptr {}, i64 {}", left,
                        read(cursor, node.right, Type::I64));
    case Operation::Distance: {
      std::string end = text.value("ptrtoint ptr {} to i64", left);
      return text.value("sub i64 {}, {}", end,
                        text.value("ptrtoint ptr {} to i64", read(cursor, node.right, Type::Ptr)));
    }
    default: break;
    }
    // Only the count of a shift can have another type.
    Type given = node.right.kind == Operand::Kind::Register
                     ? function.registers[core::Register{node.right.id}]
                     : node.type;
    return text.value("{} {} {}, {}", instructionFor(node.operation, node.type), type, left,
                      convert(text, given, node.type, read(cursor, node.right, given)));
  };
  assign(cursor.copy.routine, node.result, result());
}

// The core does not say how an address is aligned.
void FunctionWriter::lower(Cursor& cursor, const core::Load& node) {
  Type type = function.registers[node.result];
  std::string value = cursor.text().value("load {}, ptr {}, align 1", typeName(inMemory(type)),
                                          read(cursor, node.address, Type::Ptr));
  assign(cursor.copy.routine, node.result, convert(cursor.text(), inMemory(type), type, value));
}

void FunctionWriter::lower(Cursor& cursor, const core::Store& node) {
  std::string value =
      convert(cursor.text(), node.type, inMemory(node.type), read(cursor, node.value, node.type));
  cursor.text().line("store {} {}, ptr {}, align 1", typeName(inMemory(node.type)), value,
                     read(cursor, node.address, Type::Ptr));
}

} // namespace unwindle::reference
