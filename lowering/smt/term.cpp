// Sharing, evaluating and rewriting terms.

#include "lowering/smt/term.h"

#include "oracle/core/interface.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <cassert>
#include <cmath>

namespace unwindle::smt {

namespace {

using Wide = __int128;

uint64_t hashOf(const Node& node) {
  auto id = [&](int index) { return static_cast<uint64_t>(node.operands[index]); };
  return core::mix(node.value + (id(2) << 40) + (uint64_t{node.width} << 32),
                   (id(0) << 36) + (id(1) << 8) + static_cast<uint64_t>(node.op));
}

bool isSame(const Node& left, const Node& right) {
  return left.op == right.op && left.width == right.width && left.value == right.value &&
         std::ranges::equal(left.operands, right.operands);
}

double toDouble(uint64_t bits, unsigned width) {
  return width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                     : std::bit_cast<double>(bits);
}

template <class Number> uint64_t toFloating(Number number, unsigned width) {
  return width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                     : std::bit_cast<uint64_t>(static_cast<double>(number));
}

uint64_t computeFloat(FloatOp op, unsigned to, unsigned from, uint64_t first, uint64_t second) {
  double left = toDouble(first, from);
  double right = toDouble(second, from);
  switch (op) {
  case FloatOp::Add: return toFloating(left + right, to);
  case FloatOp::Multiply: return toFloating(left * right, to);
  case FloatOp::Subtract: return toFloating(left - right, to);
  case FloatOp::Divide: return toFloating(left / right, to);
  case FloatOp::Equal: return left == right;
  case FloatOp::Unordered: return std::isunordered(left, right);
  case FloatOp::Less: return left < right;
  case FloatOp::Resize: return toFloating(left, to);
  case FloatOp::FromSigned: return toFloating(llvm::SignExtend64(first, from), to);
  case FloatOp::FromUnsigned: return toFloating(first, to);
  case FloatOp::ToSigned:
  case FloatOp::ToUnsigned: break;
  }
  return std::abs(left) < 0x1p65 ? static_cast<uint64_t>(static_cast<Wide>(left)) : 0;
}

bool computeOverflow(Op op, bool isSigned, unsigned width, uint64_t first, uint64_t second) {
  auto widen = [&](uint64_t bits) {
    return isSigned ? Wide{llvm::SignExtend64(bits, width)} : Wide{bits & maskOf(width)};
  };
  Wide exact = op == Op::Add ? widen(first) + widen(second) : widen(first) - widen(second);
  if (op == Op::Multiply && __builtin_mul_overflow(widen(first), widen(second), &exact))
    return true;
  return exact != widen(static_cast<uint64_t>(exact));
}

} // namespace

Terms::Terms() : nodes(1), table(1024) {
  constant(1, 0);
  constant(1, 1);
}

Term Terms::intern(Node node) {
  auto placeFor = [&](const Node& wanted) -> Term& {
    size_t at = hashOf(wanted) & (table.size() - 1);
    while (table[at] != Term::None && !isSame((*this)[table[at]], wanted))
      at = (at + 1) & (table.size() - 1);
    return table[at];
  };
  Term& place = placeFor(node);
  if (place != Term::None)
    return place;
  node.hasVariable = node.op == Op::Variable;
  node.hasAddress = node.op == Op::Address;
  node.hasUndef = node.op == Op::Undef;
  for (Term operand : node.operands) {
    node.hasVariable |= (*this)[operand].hasVariable;
    node.hasAddress |= (*this)[operand].hasAddress;
    node.hasUndef |= (*this)[operand].hasUndef;
  }
  auto sampleOf = [&](int index) { return (*this)[node.operands[index]].sample; };
  node.sample = node.op == Op::Variable ? core::mix(node.value, 1) & maskOf(node.width)
                                        : compute(node, sampleOf(0), sampleOf(1), sampleOf(2));
  Term made = place = static_cast<Term>(nodes.size());
  nodes.push_back(node);
  if (nodes.size() * 2 > table.size()) {
    table.assign(table.size() * 4, Term::None);
    for (uint32_t index = 1; index < nodes.size(); ++index)
      placeFor(nodes[index]) = Term{index};
  }
  return made;
}

Term Terms::constant(unsigned width, uint64_t value) {
  assert(width >= 1 && width <= 64);
  return intern({.width = static_cast<uint8_t>(width), .value = value & maskOf(width)});
}

Term Terms::variable(unsigned width) {
  return intern({.op = Op::Variable, .width = static_cast<uint8_t>(width), .value = nodes.size()});
}

Term Terms::undef(unsigned width) {
  return intern({.op = Op::Undef, .width = static_cast<uint8_t>(width)});
}

Term Terms::make(Op op, unsigned width, uint64_t value, Term first, Term second, Term third) {
  Node node{.op = op,
            .width = static_cast<uint8_t>(width),
            .operands = {first, second, third},
            .value = value};
  if (llvm::all_of(node.operands, [&](Term operand) { return valueOf(operand).has_value(); }))
    return constant(width, compute(node, *valueOf(first), *valueOf(second), *valueOf(third)));
  return intern(node);
}

// Division by zero and long shifts give what SMT-LIB says, so that folding and the solver agree.
uint64_t Terms::compute(const Node& node, uint64_t first, uint64_t second, uint64_t third) const {
  unsigned from = widthOf(node.operands[0]);
  auto wide = [&](uint64_t bits) { return Wide{llvm::SignExtend64(bits, from)}; };
  auto exact = [&]() -> uint64_t {
    switch (node.op) {
    case Op::Constant:
    case Op::Address:
    case Op::Variable:
    case Op::Undef: return node.value;
    case Op::ZeroExtend: return first;
    case Op::SignExtend: return wide(first);
    case Op::Extract: return first >> node.value;
    case Op::Add: return first + second;
    case Op::Multiply: return first * second;
    case Op::And: return first & second;
    case Op::Or: return first | second;
    case Op::Xor: return first ^ second;
    case Op::Equal: return first == second;
    case Op::Subtract: return first - second;
    case Op::UnsignedDivide: return second == 0 ? ~uint64_t{0} : first / second;
    case Op::SignedDivide:
      if (second == 0)
        return wide(first) < 0 ? 1 : -1;
      return wide(first) / wide(second);
    case Op::UnsignedRemainder: return second == 0 ? first : first % second;
    case Op::SignedRemainder: return second == 0 ? first : wide(first) % wide(second);
    case Op::ShiftLeft: return second >= from ? 0 : first << second;
    case Op::LogicalShift: return second >= from ? 0 : first >> second;
    case Op::ArithmeticShift: return wide(first) >> std::min<uint64_t>(second, from);
    case Op::UnsignedLess: return first < second;
    case Op::SignedLess: return wide(first) < wide(second);
    case Op::Concat: return first << widthOf(node.operands[1]) | second;
    case Op::SignedOverflow:
    case Op::UnsignedOverflow:
      return computeOverflow(static_cast<Op>(node.value), node.op == Op::SignedOverflow, from,
                             first, second);
    case Op::Float:
      return computeFloat(static_cast<FloatOp>(node.value), node.width, from, first, second);
    case Op::Select: break;
    }
    return first != 0 ? second : third;
  };
  return exact() & maskOf(node.width);
}

Term Terms::remake(Node like, Term first, Term second, Term third) {
  switch (like.op) {
  case Op::ZeroExtend:
  case Op::SignExtend: return resize(first, like.width, like.op == Op::SignExtend);
  case Op::Extract: return extract(first, like.value, like.width);
  case Op::SignedOverflow:
  case Op::UnsignedOverflow:
    return overflows(static_cast<Op>(like.value), like.op == Op::SignedOverflow, first, second);
  case Op::Float: return floating(static_cast<FloatOp>(like.value), like.width, first, second);
  case Op::Select: return select(first, second, third);
  default: return binary(like.op, first, second);
  }
}

Term Terms::rewrite(Term term, llvm::function_ref<Term(Term)> replacement) {
  llvm::SmallDenseMap<Term, Term, 16> done;
  auto visit = [&](auto& self, Term part) -> Term {
    if (part == Term::None)
      return part;
    if (Term replaced = replacement(part); replaced != Term::None)
      return replaced;
    Node node = (*this)[part];
    if (node.operands[0] == Term::None)
      return part;
    if (Term known = done.lookup(part); known != Term::None)
      return known;
    Term operands[3];
    for (int index = 0; index < 3; ++index)
      operands[index] = self(self, node.operands[index]);
    Term result = std::ranges::equal(operands, node.operands)
                      ? part
                      : remake(node, operands[0], operands[1], operands[2]);
    // Each use of an undefined value is its own.
    if (!node.hasUndef)
      done[part] = result;
    return result;
  };
  return visit(visit, term);
}

Term Terms::replaceUndef(Term term, llvm::function_ref<Term(unsigned)> make) {
  return rewrite(term, [&](Term part) {
    if ((*this)[part].op == Op::Undef)
      return make(widthOf(part));
    return (*this)[part].hasUndef ? Term::None : part;
  });
}

uint64_t Terms::evaluate(Term term, llvm::function_ref<uint64_t(Term)> valueOfVariable) const {
  llvm::SmallDenseMap<Term, uint64_t, 16> done;
  auto visit = [&](auto& self, Term part) -> uint64_t {
    const Node& node = (*this)[part];
    if (!node.hasVariable)
      return node.sample;
    if (node.op == Op::Variable)
      return valueOfVariable(part) & maskOf(node.width);
    if (auto known = done.find(part); known != done.end())
      return known->second;
    uint64_t value = compute(node, self(self, node.operands[0]), self(self, node.operands[1]),
                             self(self, node.operands[2]));
    return done[part] = value;
  };
  return visit(visit, term);
}

void Terms::collectVariables(Term term, llvm::SmallVectorImpl<Term>& variables) const {
  llvm::SmallDenseSet<Term, 16> seen;
  auto visit = [&](auto& self, Term part) -> void {
    const Node& node = (*this)[part];
    if (node.op == Op::Variable) {
      if (!llvm::is_contained(variables, part))
        variables.push_back(part);
    } else if (node.hasVariable && seen.insert(part).second) {
      for (Term operand : node.operands)
        self(self, operand);
    }
  };
  visit(visit, term);
}

} // namespace unwindle::smt
