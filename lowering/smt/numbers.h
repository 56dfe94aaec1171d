#pragma once

// Operations on numbers that C++ and LLVM IR define alike.

#include "lowering/smt/term.h"

#include <bit>
#include <cmath>

namespace unwindle::smt {

inline Term divisionFails(Terms& terms, Term left, Term right, bool isSigned) {
  Term overflows = terms.both(terms.equal(left, uint64_t{1} << (terms.widthOf(left) - 1)),
                              terms.equal(right, ~uint64_t{0}));
  return terms.either(terms.equal(right, 0), isSigned ? overflows : Term::False);
}

/// Of a floating-point number.
inline Term negated(Terms& terms, Term number) {
  unsigned width = terms.widthOf(number);
  return terms.binary(Op::Xor, number, terms.constant(width, uint64_t{1} << (width - 1)));
}

/// The integer is first made as wide as any, so that its own width does not show in the result.
inline Term fromInteger(Terms& terms, Term integer, bool isSigned, unsigned width) {
  Term wide = terms.resize(integer, 64, isSigned);
  bool needsTopBit = !isSigned && terms.widthOf(integer) == 64;
  return terms.floating(needsTopBit ? FloatOp::FromUnsigned : FloatOp::FromSigned, width, wide,
                        wide);
}

/// Whether the whole part of a floating-point number is outside an integer type.
inline Term doesNotFit(Terms& terms, Term number, bool isSigned, unsigned width) {
  auto constant = [&](double value) {
    return terms.widthOf(number) == 32
               ? terms.constant(32, std::bit_cast<uint32_t>(static_cast<float>(value)))
               : terms.constant(64, std::bit_cast<uint64_t>(value));
  };
  double limit = std::ldexp(1.0, static_cast<int>(width) - (isSigned ? 1 : 0));
  double least = isSigned ? -limit : 0;
  Term isAbove = terms.either(terms.floating(FloatOp::Less, 1, constant(least - 1), number),
                              terms.floating(FloatOp::Equal, 1, constant(least), number));
  return terms.invert(
      terms.both(isAbove, terms.floating(FloatOp::Less, 1, number, constant(limit))));
}

} // namespace unwindle::smt
