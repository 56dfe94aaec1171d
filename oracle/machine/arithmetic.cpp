#include "oracle/machine/arithmetic.h"

#include "oracle/machine/fault.h"

#include <cmath>

namespace unwindle::machine {

using namespace core;

namespace {

Value rounded(Type type, double number) {
  return fromDouble(type == Type::F32 ? static_cast<float>(number) : number);
}

// [conv.fpint]: a value that does not fit is undefined.
Value truncate(double number, Type to) {
  int bits = static_cast<int>(8 * sizeOf(to)) - (isSigned(to) ? 1 : 0);
  double whole = std::trunc(number);
  double limit = std::ldexp(1.0, bits);
  if (!(whole < limit && whole >= (isSigned(to) ? -limit : 0.0)))
    undefined("conversion of a floating value that does not fit");
  return isSigned(to) ? static_cast<Value>(static_cast<int64_t>(whole)) : static_cast<Value>(whole);
}

template <class Number> Value toFloating(Number number, Type to) {
  return fromDouble(to == Type::F32 ? static_cast<float>(number) : static_cast<double>(number));
}

Value convert(Type from, Type to, Value value) {
  if (to == Type::Bool)
    return isFloating(from) ? asDouble(value) != 0 : value != 0;
  if (isFloating(from))
    return isFloating(to) ? rounded(to, asDouble(value)) : truncate(asDouble(value), to);
  if (!isFloating(to))
    return fromBits(to, value);
  return isSigned(from) ? toFloating(static_cast<int64_t>(value), to) : toFloating(value, to);
}

template <class Number> Value compare(Operation operation, Number left, Number right) {
  switch (operation) {
  case Operation::Equal: return left == right;
  case Operation::NotEqual: return left != right;
  case Operation::Less: return left < right;
  default: return left <= right;
  }
}

Value computeFloating(Operation operation, Type type, double left, double right) {
  if (isComparison(operation))
    return compare(operation, left, right);
  switch (operation) {
  case Operation::Negate: return fromDouble(-left);
  case Operation::Add: return rounded(type, left + right);
  case Operation::Subtract: return rounded(type, left - right);
  case Operation::Multiply: return rounded(type, left * right);
  case Operation::Divide:
    if (right == 0)
      undefined("division by zero");
    return rounded(type, left / right);
  default: undefined("an integer operation on a floating value");
  }
}

// [expr.pre]: signed arithmetic is exact or undefined, and unsigned arithmetic wraps.
Value computeInteger(Operation operation, Type type, Value left, Value right) {
  using Wide = __int128;
  auto widen = [&](Value value) {
    return isSigned(type) ? Wide{static_cast<int64_t>(value)} : Wide{value};
  };
  auto narrow = [&](Wide exact) {
    Value result = fromBits(type, static_cast<Value>(exact));
    if (isSigned(type) && widen(result) != exact)
      undefined("signed overflow");
    return result;
  };
  if (isComparison(operation))
    return compare(operation, widen(left), widen(right));
  switch (operation) {
  case Operation::Negate: return narrow(-widen(left));
  case Operation::Add: return narrow(widen(left) + widen(right));
  case Operation::Subtract: return narrow(widen(left) - widen(right));
  case Operation::Multiply:
    return narrow(isSigned(type) ? widen(left) * widen(right) : static_cast<Wide>(left * right));
  case Operation::Divide:
  case Operation::Remainder: {
    if (right == 0)
      undefined("division by zero");
    Value quotient = narrow(widen(left) / widen(right));
    return operation == Operation::Divide ? quotient : narrow(widen(left) % widen(right));
  }
  case Operation::And: return left & right;
  case Operation::Or: return left | right;
  case Operation::Xor: return left ^ right;
  case Operation::ShiftLeft:
  case Operation::ShiftRight:
    if (right >= Value{8} * sizeOf(type))
      undefined("a shift by a negative count, or by the width of the type or more");
    return fromBits(type, operation == Operation::ShiftLeft
                              ? left << right
                              : static_cast<Value>(widen(left) >> right));
  default: undefined("a pointer operation on an integer");
  }
}

// [expr.eq] leaves these comparisons unspecified, and optimisers do fold them either way.
void requireComparable(Pointer left, Pointer right, const Memory& memory) {
  if (left.isNull() || right.isNull() || left.base() == right.base())
    return;
  if (!memory.isLive(left) || !memory.isLive(right))
    unsupported("a comparison of a pointer to storage that has ended");
  if (left.space() == Space::Function || right.space() == Space::Function)
    return;
  auto meets = [&](Pointer end, Pointer start) {
    return end.offset() == memory.blockOf(end).size && start.offset() == 0;
  };
  if (meets(left, right) || meets(right, left))
    unsupported("a comparison of the end of one object with the start of another");
  // [intro.object]: literals may, and the arrays of initialiser lists.
  if (memory.blockOf(left).readOnly && memory.blockOf(right).readOnly &&
      memory.peek(left, Type::U8) && memory.peek(left, Type::U8) == memory.peek(right, Type::U8))
    unsupported("a comparison of the addresses of constants that may share storage");
}

Value computePointer(Operation operation, Pointer left, Value right, const Memory& memory) {
  if (operation == Operation::Offset)
    return memory.offset(left, static_cast<int64_t>(right)).bits;
  Pointer other{right};
  if (operation == Operation::Equal || operation == Operation::NotEqual) {
    requireComparable(left, other, memory);
    return compare(operation, left.bits, right);
  }
  if (operation != Operation::Distance && !isComparison(operation))
    undefined("an integer operation on a pointer");
  if (left.base() == other.base())
    return operation == Operation::Distance ? left.bits - right
                                            : compare(operation, left.bits, right);
  if (operation == Operation::Distance)
    undefined("subtraction of pointers into different objects");
  unsupported("the order of pointers into different objects");
}

} // namespace

Value compute(const Compute& node, Type to, Value left, Value right, const Memory& memory) {
  if (node.operation == Operation::Copy)
    return left;
  if (node.operation == Operation::Convert)
    return convert(node.type, to, left);
  if (node.type == Type::Ptr)
    return computePointer(node.operation, Pointer{left}, right, memory);
  if (isFloating(node.type))
    return computeFloating(node.operation, node.type, asDouble(left), asDouble(right));
  return computeInteger(node.operation, node.type, left, right);
}

} // namespace unwindle::machine
