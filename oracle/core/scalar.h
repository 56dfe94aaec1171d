#pragma once

// Scalars and operands of the core language. The native runtime includes this file too, so it
// needs nothing from the C++ library at run time.

#include <cstdint>

namespace unwindle::core {

enum class Type : uint8_t { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, Ptr };

/// A scalar. Integers are extended to 64 bits by their own signedness. Both floating types hold
/// the bits of a double. The null pointer is 0.
using Value = uint64_t;

constexpr unsigned sizeOf(Type type) {
  constexpr unsigned sizes[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 8};
  return sizes[static_cast<unsigned>(type)];
}
constexpr bool isFloating(Type type) { return type == Type::F32 || type == Type::F64; }
constexpr bool isInteger(Type type) { return type <= Type::U64; }
constexpr bool isSigned(Type type) {
  return type == Type::I8 || type == Type::I16 || type == Type::I32 || type == Type::I64;
}

constexpr double asDouble(Value value) { return __builtin_bit_cast(double, value); }
constexpr Value fromDouble(double number) { return __builtin_bit_cast(Value, number); }

/// The value that the low bytes of `bits` represent in memory or in a machine register.
constexpr Value fromBits(Type type, uint64_t bits) {
  if (type == Type::F32)
    return fromDouble(__builtin_bit_cast(float, static_cast<uint32_t>(bits)));
  unsigned unused = 64 - (8 * sizeOf(type));
  if (isSigned(type))
    return static_cast<Value>(static_cast<int64_t>(bits << unused) >> unused);
  return bits << unused >> unused;
}

constexpr uint64_t toBits(Type type, Value value) {
  if (type == Type::F32)
    return __builtin_bit_cast(uint32_t, static_cast<float>(asDouble(value)));
  return value;
}

// Numbered within a function.
enum class Register : uint32_t {};
enum class SlotId : uint32_t {};
enum class ScopeId : uint32_t {};
enum class CleanupId : uint32_t {};
enum class LabelId : uint32_t {};
// Numbered within a program.
enum class FunctionId : uint32_t {};
enum class GlobalId : uint32_t {};
enum class TypeId : uint32_t {};
enum class ShapeId : uint32_t {};
enum class CalleeId : uint32_t {};

/// A constant, a register, or an address that is known without computing.
struct Operand {
  enum class Kind : uint8_t { Constant, Register, Slot, Global, Function };
  Kind kind = Kind::Constant;
  uint32_t id = 0;
  /// A constant's value, or the offset into a slot or global.
  Value value = 0;

  constexpr Operand() = default;
  constexpr Operand(Register from) : kind(Kind::Register), id(static_cast<uint32_t>(from)) {}
  constexpr Operand(SlotId slot, Value offset = 0)
      : kind(Kind::Slot), id(static_cast<uint32_t>(slot)), value(offset) {}
  constexpr Operand(GlobalId global, Value offset = 0)
      : kind(Kind::Global), id(static_cast<uint32_t>(global)), value(offset) {}
  constexpr Operand(FunctionId function)
      : kind(Kind::Function), id(static_cast<uint32_t>(function)) {}

  constexpr bool operator==(const Operand&) const = default;
};

constexpr Operand constant(Value value) {
  Operand operand;
  operand.value = value;
  return operand;
}

} // namespace unwindle::core
