#include "lowering/proof/core/core_runner.h"
#include "lowering/smt/numbers.h"

namespace unwindle::proof {

using core::Operation;
using core::Type;
using machine::undefined;
using machine::unsupported;
using smt::FloatOp;

void CoreRunner::forbid(Term condition, const char* what) {
  if (pathContext.decide(condition))
    undefined(what);
}

void CoreRunner::execute(const core::Compute& node, const Instruction& /*instruction*/) {
  Term result = evaluate(node.left, node.type).bits;
  Operation operation = node.operation;
  bool countsBytesOrBits = operation == Operation::Offset || operation == Operation::ShiftLeft ||
                           operation == Operation::ShiftRight;
  Term right = Term::None;
  if (countsBytesOrBits && node.right.kind == core::Operand::Kind::Register) {
    Type type = typeOfRegister(core::Register{node.right.id});
    right = terms.resize(evaluate(node.right, type).bits, 64, core::isSigned(type));
  } else if (!core::isUnary(operation)) {
    right = evaluate(node.right, countsBytesOrBits ? Type::I64 : node.type).bits;
  }
  if (operation == Operation::Convert)
    result = convert(node.type, typeOfRegister(node.result), result);
  else if (operation != Operation::Copy && node.type == Type::Ptr)
    result = computePointer(operation, result, right);
  else if (operation != Operation::Copy && core::isFloating(node.type))
    result = computeFloating(operation, result, right);
  else if (operation != Operation::Copy)
    result = computeInteger(operation, node.type, result, right);
  assign(node.result, {result});
  advance();
}

Term CoreRunner::convert(Type from, Type to, Term value) {
  unsigned width = widthOf(to);
  Term zero = terms.constant(widthOf(from), 0);
  if (to == Type::Bool)
    return terms.invert(core::isFloating(from) ? terms.floating(FloatOp::Equal, 1, value, zero)
                                               : terms.equal(withSettledIndex(value), zero));
  if (terms[value].hasAddress && to != Type::Ptr)
    unsupported("a conversion of a pointer to an integer");
  if (!core::isFloating(from) && !core::isFloating(to))
    return terms.resize(value, width, core::isSigned(from));
  if (from == to)
    return value;
  if (!core::isFloating(from))
    return fromInteger(terms, value, core::isSigned(from), width);
  if (core::isFloating(to))
    return terms.floating(FloatOp::Resize, width, value, value);
  forbid(doesNotFit(terms, value, core::isSigned(to), width),
         "conversion of a floating value that does not fit");
  return terms.floating(core::isSigned(to) ? FloatOp::ToSigned : FloatOp::ToUnsigned, width, value,
                        value);
}

// [expr.pre]: signed arithmetic is exact or undefined, and unsigned arithmetic wraps.
Term CoreRunner::computeInteger(Operation operation, Type type, Term left, Term right) {
  bool isSigned = core::isSigned(type);
  unsigned width = widthOf(type);
  auto exact = [&](Op op, Term first, Term second) {
    if (isSigned)
      forbid(terms.overflows(op, true, first, second), "signed overflow");
    return terms.binary(op, first, second);
  };
  Op less = isSigned ? Op::SignedLess : Op::UnsignedLess;
  if (type == Type::Bool && !core::isComparison(operation) &&
      (operation < Operation::And || operation > Operation::Xor))
    unsupported("arithmetic on a bool");
  switch (operation) {
  case Operation::Negate: return exact(Op::Subtract, terms.constant(width, 0), left);
  case Operation::Add: return exact(Op::Add, left, right);
  case Operation::Subtract: return exact(Op::Subtract, left, right);
  case Operation::Multiply: return exact(Op::Multiply, left, right);
  case Operation::Divide:
  case Operation::Remainder:
    forbid(divisionFails(terms, left, right, isSigned), "division by zero, or one that overflows");
    if (operation == Operation::Divide)
      return terms.binary(isSigned ? Op::SignedDivide : Op::UnsignedDivide, left, right);
    return terms.binary(isSigned ? Op::SignedRemainder : Op::UnsignedRemainder, left, right);
  case Operation::And: return terms.both(left, right);
  case Operation::Or: return terms.either(left, right);
  case Operation::Xor: return terms.binary(Op::Xor, left, right);
  case Operation::ShiftLeft:
  case Operation::ShiftRight: {
    forbid(terms.invert(terms.binary(Op::UnsignedLess, right, terms.constant(64, width))),
           "a shift by a negative count, or by the width of the type or more");
    Op down = isSigned ? Op::ArithmeticShift : Op::LogicalShift;
    return terms.binary(operation == Operation::ShiftLeft ? Op::ShiftLeft : down, left,
                        terms.resize(right, width));
  }
  case Operation::Equal: return terms.equal(left, right);
  case Operation::NotEqual: return terms.invert(terms.equal(left, right));
  case Operation::Less: return terms.binary(less, left, right);
  case Operation::LessOrEqual: return terms.invert(terms.binary(less, right, left));
  default: undefined("a pointer operation on an integer");
  }
}

Term CoreRunner::computeFloating(Operation operation, Term left, Term right) {
  unsigned width = terms.widthOf(left);
  auto compare = [&](FloatOp op) { return terms.floating(op, 1, left, right); };
  switch (operation) {
  case Operation::Negate: return negated(terms, left);
  case Operation::Add: return terms.floating(FloatOp::Add, width, left, right);
  case Operation::Subtract: return terms.floating(FloatOp::Subtract, width, left, right);
  case Operation::Multiply: return terms.floating(FloatOp::Multiply, width, left, right);
  case Operation::Divide:
    forbid(terms.floating(FloatOp::Equal, 1, right, terms.constant(width, 0)), "division by zero");
    return terms.floating(FloatOp::Divide, width, left, right);
  case Operation::Equal: return compare(FloatOp::Equal);
  case Operation::NotEqual: return terms.invert(compare(FloatOp::Equal));
  case Operation::Less: return compare(FloatOp::Less);
  case Operation::LessOrEqual: return terms.either(compare(FloatOp::Less), compare(FloatOp::Equal));
  default: undefined("an integer operation on a floating value");
  }
}

Term CoreRunner::computePointer(Operation operation, Term left, Term right) {
  if (auto table = operation == Operation::Offset ? tablePointerOf(left) : std::nullopt) {
    forbid(terms.binary(Op::UnsignedLess, sizeOf(table->table),
                        terms.binary(Op::Add, table->offset, right)),
           "pointer arithmetic outside an object");
    return terms.binary(Op::Add, left, right);
  }
  Place first = placeOf({left});
  if (operation == Operation::Offset) {
    if (pathContext.decide(terms.equal(right, 0)))
      return left;
    Term moved = terms.binary(Op::Add, right, terms.constant(64, first.offset));
    if (pathContext.decide(terms.binary(Op::UnsignedLess, sizeOf(first.block), moved)))
      stepOutside(first.block, "pointer arithmetic outside an object");
    return pointerTo({first.block, static_cast<int64_t>(pathContext.settle(moved, "an index"))})
        .bits;
  }
  Place second = placeOf({right});
  bool hasNull = first.block == Block::None || second.block == Block::None;
  if (!hasNull && (!isLive(first.block) || !isLive(second.block)))
    unsupported("a comparison of a pointer to storage that has ended");
  if (operation == Operation::Equal || operation == Operation::NotEqual) {
    auto meets = [&](Place end, Place start) {
      return start.offset == 0 && end.offset != 0 &&
             pathContext.decide(terms.equal(sizeOf(end.block), end.offset));
    };
    auto isConstant = [&](Block block) {
      return spaceOf(block) == Space::Global && describeGlobal(block).isReadOnly;
    };
    // [expr.eq] leaves these unspecified.
    if (!hasNull && first.block != second.block &&
        (meets(first, second) || meets(second, first) ||
         (isConstant(first.block) && isConstant(second.block))))
      unsupported("a comparison of addresses that may or may not be equal");
    return terms.constant(1,
                          (first.address() == second.address()) == (operation == Operation::Equal));
  }
  if (first.block != second.block)
    unsupported("the order or distance of pointers into different objects");
  if (operation == Operation::Distance)
    return terms.constant(64, first.offset - second.offset);
  return terms.constant(1, operation == Operation::Less ? first.offset < second.offset
                                                        : first.offset <= second.offset);
}

} // namespace unwindle::proof
