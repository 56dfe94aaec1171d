// The identities that terms are made with. They bring the ways in which the core language and an
// optimiser write one computation to one form, which spares the solver most questions.

#include "lowering/smt/term.h"

#include <llvm/Support/MathExtras.h>

#include <cassert>

namespace unwindle::smt {

namespace {

bool commutes(Op op) { return op >= Op::Add && op <= Op::Equal; }
bool associates(Op op) { return op >= Op::Add && op <= Op::Xor; }
bool compares(Op op) { return op == Op::Equal || op == Op::UnsignedLess || op == Op::SignedLess; }
uint64_t blockOf(const Node& address) { return (address.value + (1U << 31)) >> 32; }

} // namespace

Term Terms::binary(Op op, Term left, Term right) {
  unsigned width = widthOf(left);
  if (op == Op::Concat) {
    Term simpler = simplifyConcat(left, right);
    return simpler != Term::None ? simpler : make(op, width + widthOf(right), 0, left, right);
  }
  assert(width == widthOf(right));
  if (commutes(op) && !valueOf(right) && (valueOf(left) || right < left))
    std::swap(left, right);
  Term simpler = Term::None;
  if ((*this)[left].op == Op::Address)
    simpler = simplifyAddresses(op, left, right);
  if (simpler == Term::None && !valueOf(left) && valueOf(right))
    simpler = simplifyWithConstant(op, left, *valueOf(right));
  if (simpler != Term::None)
    return simpler;
  if (left == right && !(*this)[left].hasUndef) {
    if (op == Op::And || op == Op::Or)
      return left;
    if (op == Op::Add)
      return binary(Op::Multiply, left, constant(width, 2));
    if (op == Op::Xor || op == Op::Subtract)
      return constant(width, 0);
    if (compares(op))
      return op == Op::Equal ? Term::True : Term::False;
  }
  if ((op == Op::And || op == Op::Or) && !(*this)[left].hasUndef &&
      (inverseOf(left) == right || inverseOf(right) == left))
    return constant(width, op == Op::And ? 0 : ~uint64_t{0});
  return make(op, compares(op) ? 1 : width, 0, left, right);
}

Term Terms::inverseOf(Term term) const {
  const Node& node = (*this)[term];
  return node.op == Op::Xor && valueOf(node.operands[1]) == maskOf(node.width) ? node.operands[0]
                                                                               : Term::None;
}

Term Terms::simplifyAddresses(Op op, Term left, Term right) {
  Node first = (*this)[left];
  Node second = (*this)[right];
  if (op == Op::Add && second.op == Op::Constant) {
    Node moved{.value = first.value + second.value};
    return blockOf(moved) == blockOf(first) ? address(moved.value) : Term::None;
  }
  if (op == Op::Equal && (second.op == Op::Address || valueOf(right) == 0))
    return constant(1, left == right);
  if (second.op != Op::Address || blockOf(first) != blockOf(second))
    return Term::None;
  if (op == Op::Subtract)
    return constant(64, first.value - second.value);
  return op == Op::UnsignedLess ? constant(1, first.value < second.value) : Term::None;
}

Term Terms::simplifyWithConstant(Op op, Term left, uint64_t right) {
  Node node = (*this)[left];
  uint64_t ones = maskOf(node.width);
  auto number = [&](uint64_t value) { return constant(node.width, value); };
  if (associates(op) && node.op == op && valueOf(node.operands[1]))
    return binary(op, node.operands[0], binary(op, node.operands[1], number(right)));
  switch (op) {
  case Op::Equal: return simplifyEquality(left, right);
  case Op::Subtract: return binary(Op::Add, left, number(-right));
  case Op::ShiftLeft:
    return binary(Op::Multiply, left, number(right < node.width ? uint64_t{1} << right : 0));
  case Op::UnsignedRemainder:
    return llvm::isPowerOf2_64(right) ? both(left, number(right - 1)) : Term::None;
  case Op::UnsignedDivide:
    return llvm::isPowerOf2_64(right) ? binary(Op::LogicalShift, left, number(llvm::Log2_64(right)))
                                      : Term::None;
  case Op::LogicalShift:
    return right < node.width ? resize(extract(left, right, node.width - right), node.width)
                              : number(0);
  case Op::And:
    if (llvm::isMask_64(right))
      return resize(extract(left, 0, llvm::popcount(right)), node.width);
    return right == 0 ? number(0) : Term::None;
  case Op::Multiply:
    if (right == 1)
      return left;
    if (llvm::isPowerOf2_64(right) && node.op >= Op::And && node.op <= Op::Xor &&
        valueOf(node.operands[1]))
      return binary(node.op, binary(op, node.operands[0], number(right)),
                    binary(op, node.operands[1], number(right)));
    return right == 0 ? number(0) : Term::None;
  case Op::Or:
    if (right == ones)
      return number(ones);
    [[fallthrough]];
  case Op::Add:
  case Op::Xor:
  case Op::ArithmeticShift: return right == 0 ? left : Term::None;
  case Op::UnsignedLess:
    if (right <= 1)
      return right == 0 ? Term::False : equal(left, 0);
    return node.op == Op::ZeroExtend && right > maskOf(widthOf(node.operands[0])) ? Term::True
                                                                                  : Term::None;
  default: return Term::None;
  }
}

Term Terms::simplifyEquality(Term left, uint64_t right) {
  Node node = (*this)[left];
  auto [first, second, third] = node.operands;
  if (node.width == 1)
    return right != 0 ? left : invert(left);
  if (node.op == Op::ZeroExtend)
    return right > maskOf(widthOf(first)) ? Term::False : equal(first, right);
  if (node.op == Op::Add && valueOf(second))
    return equal(first, right - *valueOf(second));
  if (node.op == Op::Select && valueOf(second) && valueOf(third))
    return select(first, equal(second, right), equal(third, right));
  return Term::None;
}

Term Terms::simplifyConcat(Term high, Term low) {
  Node upper = (*this)[high];
  Node lower = (*this)[low];
  unsigned width = upper.width + lower.width;
  if (valueOf(high) == 0)
    return resize(low, width);
  if (upper.op == Op::Undef && lower.op == Op::Undef)
    return undef(width);
  if (upper.op == Op::Extract && lower.op == Op::Extract &&
      upper.operands[0] == lower.operands[0] && upper.value == lower.value + lower.width &&
      !upper.hasUndef)
    return extract(lower.operands[0], lower.value, width);
  return Term::None;
}

Term Terms::simplifyExtract(Term term, unsigned low, unsigned width) {
  Node node = (*this)[term];
  auto [first, second, third] = node.operands;
  switch (node.op) {
  case Op::Undef: return undef(width);
  case Op::Extract: return extract(first, low + node.value, width);
  case Op::ZeroExtend:
    if (low >= widthOf(first))
      return constant(width, 0);
    return resize(extract(first, low, std::min(width, widthOf(first) - low)), width);
  case Op::SignExtend:
    return low + width <= widthOf(first) ? extract(first, low, width) : Term::None;
  case Op::Concat:
    if (unsigned seam = widthOf(second); low >= seam)
      return extract(first, low - seam, width);
    return low + width <= widthOf(second) ? extract(second, low, width) : Term::None;
  // An optimiser packs small objects into one integer with these.
  case Op::And:
  case Op::Or:
    return node.width == 64 || node.hasUndef
               ? binary(node.op, extract(first, low, width), extract(second, low, width))
               : Term::None;
  case Op::Multiply:
    if (uint64_t factor = valueOf(second).value_or(0); llvm::isPowerOf2_64(factor)) {
      unsigned shift = llvm::Log2_64(factor);
      if (low >= shift)
        return extract(first, low - shift, width);
      return low + width <= shift ? constant(width, 0) : Term::None;
    }
    return Term::None;
  default: return Term::None;
  }
}

Term Terms::extract(Term term, unsigned low, unsigned width) {
  assert(low + width <= widthOf(term));
  if (width == widthOf(term))
    return term;
  Term simpler = simplifyExtract(term, low, width);
  return simpler != Term::None ? simpler : make(Op::Extract, width, low, term);
}

Term Terms::resize(Term term, unsigned width, bool isSigned) {
  Node node = (*this)[term];
  if (width <= node.width)
    return extract(term, 0, width);
  if (node.op == Op::ZeroExtend || (node.op == Op::SignExtend && isSigned))
    return make(node.op, width, 0, node.operands[0]);
  return make(isSigned ? Op::SignExtend : Op::ZeroExtend, width, 0, term);
}

Term Terms::select(Term condition, Term then, Term otherwise) {
  if (valueOf(condition) || then == otherwise)
    return condition == Term::False ? otherwise : then;
  if (Term inverse = inverseOf(condition); inverse != Term::None)
    return select(inverse, otherwise, then);
  if (valueOf(then) == 1 && valueOf(otherwise) == 0)
    return resize(condition, widthOf(then));
  if (valueOf(then) == 0 && valueOf(otherwise) == 1)
    return resize(invert(condition), widthOf(then));
  return make(Op::Select, widthOf(then), 0, condition, then, otherwise);
}

Term Terms::overflows(Op op, bool isSigned, Term left, Term right) {
  if (commutes(op) && !valueOf(right) && (valueOf(left) || right < left))
    std::swap(left, right);
  if (valueOf(right) == 0)
    return Term::False;
  return make(isSigned ? Op::SignedOverflow : Op::UnsignedOverflow, 1, static_cast<uint64_t>(op),
              left, right);
}

Term Terms::floating(FloatOp op, unsigned width, Term left, Term right) {
  if (op <= FloatOp::Unordered && right < left)
    std::swap(left, right);
  return make(Op::Float, width, static_cast<uint64_t>(op), left, right);
}

} // namespace unwindle::smt
