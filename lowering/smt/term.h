#pragma once

// Bit-vector terms, shared and folded as they are made, so that equal computations are one number.
// A condition is a term of width 1.

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <vector>

namespace unwindle::smt {

enum class Term : uint32_t { None, False, True };

enum class Op : uint8_t {
  // No operands.
  Constant,
  Address, ///< A block in the high half and an offset in the low. Its number means nothing.
  Variable,
  Undef, ///< May be another value at each use.
  // One operand.
  ZeroExtend,
  SignExtend,
  Extract, ///< From the bit in `value` upward.
  // Two operands.
  Add,
  Multiply,
  And,
  Or,
  Xor,
  Equal,
  Subtract,
  UnsignedDivide,
  SignedDivide,
  UnsignedRemainder,
  SignedRemainder,
  ShiftLeft,
  LogicalShift,
  ArithmeticShift,
  UnsignedLess,
  SignedLess,
  Concat,         ///< The high part comes first.
  SignedOverflow, ///< Of the `Op` in `value`.
  UnsignedOverflow,
  Float, ///< The `FloatOp` in `value`. The solver knows only that it is a function.
  // Three operands.
  Select,
};

enum class FloatOp : uint8_t {
  Add,
  Multiply,
  Equal,
  Unordered,
  Subtract,
  Divide,
  Less,
  // These repeat their one operand.
  Resize,
  FromSigned,
  FromUnsigned,
  ToSigned,
  ToUnsigned,
};

struct Node {
  Op op = Op::Constant;
  uint8_t width = 0;
  bool hasVariable = false;
  bool hasAddress = false;
  bool hasUndef = false;
  Term operands[3] = {};
  uint64_t value = 0;
  /// Its value under one fixed assignment. Terms that differ here are not equivalent.
  uint64_t sample = 0;
};

constexpr uint64_t maskOf(unsigned width) { return ~uint64_t{0} >> (64 - width); }

class Terms {
public:
  Terms();

  const Node& operator[](Term term) const { return nodes[static_cast<uint32_t>(term)]; }
  unsigned widthOf(Term term) const { return (*this)[term].width; }
  std::optional<uint64_t> valueOf(Term term) const {
    const Node& node = (*this)[term];
    return node.op == Op::Constant ? std::optional(node.value) : std::nullopt;
  }

  Term constant(unsigned width, uint64_t value);
  Term address(uint64_t value) { return intern({.op = Op::Address, .width = 64, .value = value}); }
  Term variable(unsigned width);
  Term undef(unsigned width);

  Term binary(Op op, Term left, Term right);
  Term overflows(Op op, bool isSigned, Term left, Term right);
  Term floating(FloatOp op, unsigned width, Term left, Term right);
  /// Cuts or extends.
  Term resize(Term term, unsigned width, bool isSigned = false);
  Term extract(Term term, unsigned low, unsigned width);
  Term select(Term condition, Term then, Term otherwise);

  Term invert(Term term) { return binary(Op::Xor, term, constant(widthOf(term), ~uint64_t{0})); }
  Term both(Term left, Term right) { return binary(Op::And, left, right); }
  Term either(Term left, Term right) { return binary(Op::Or, left, right); }
  Term equal(Term left, Term right) { return binary(Op::Equal, left, right); }
  Term equal(Term left, uint64_t right) { return equal(left, constant(widthOf(left), right)); }
  /// What `term` is the inverse of, if it is written as one.
  Term inverseOf(Term term) const;

  /// The operation of `like` on other operands.
  Term remake(Node like, Term first, Term second, Term third);
  /// Replaces each subterm for which `replacement` gives a term, outermost first.
  Term rewrite(Term term, llvm::function_ref<Term(Term)> replacement);
  /// Replaces each use of undef by what `make` gives for its width.
  Term replaceUndef(Term term, llvm::function_ref<Term(unsigned)> make);
  Term withAnyForUndef(Term term) {
    return replaceUndef(term, [&](unsigned width) { return variable(width); });
  }
  uint64_t evaluate(Term term, llvm::function_ref<uint64_t(Term)> valueOfVariable) const;
  /// Adds those that are not there yet, in the order of their first use.
  void collectVariables(Term term, llvm::SmallVectorImpl<Term>& variables) const;

private:
  Term intern(Node node);
  Term make(Op op, unsigned width, uint64_t value, Term first, Term second = {}, Term third = {});
  uint64_t compute(const Node& node, uint64_t first, uint64_t second, uint64_t third) const;

  // simplify.cpp: each gives `Term::None` if it knows nothing simpler.
  Term simplifyAddresses(Op op, Term left, Term right);
  Term simplifyWithConstant(Op op, Term left, uint64_t right);
  Term simplifyEquality(Term left, uint64_t right);
  Term simplifyConcat(Term high, Term low);
  Term simplifyExtract(Term term, unsigned low, unsigned width);

  std::vector<Node> nodes;
  std::vector<Term> table; ///< Open addressing.
};

} // namespace unwindle::smt
