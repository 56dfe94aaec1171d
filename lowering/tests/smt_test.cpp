#include "lowering/smt/solver.h"

#include <gtest/gtest.h>
#include <llvm/ADT/APInt.h>

#include <random>

namespace unwindle::smt {
namespace {

using llvm::APInt;

/// A term, and its value as LLVM's own arithmetic computes it with no identities.
struct Known {
  Term term;
  APInt value;
};

class RandomTerms {
public:
  explicit RandomTerms(uint64_t seed) : random(seed) {}

  Known make(unsigned width, int depth) {
    if (depth == 0 || random() % 8 == 0)
      return leaf(width);
    switch (random() % 8) {
    case 0: {
      Known part = make(anyWidth(), depth - 1);
      bool isSigned = random() % 2 == 0;
      return {terms.resize(part.term, width, isSigned),
              isSigned ? part.value.sextOrTrunc(width) : part.value.zextOrTrunc(width)};
    }
    case 1: {
      Known whole = make(64, depth - 1);
      unsigned low = random() % 2 == 0 ? random() % (65 - width) : (64 - width) & ~7U;
      return {terms.extract(whole.term, low, width), whole.value.extractBits(width, low)};
    }
    case 2: {
      Known condition = make(1, depth - 1);
      Known then = make(width, depth - 1);
      Known otherwise = make(width, depth - 1);
      return {terms.select(condition.term, then.term, otherwise.term),
              condition.value.isOne() ? then.value : otherwise.value};
    }
    case 3: return width == 1 ? comparison(depth - 1) : concatenation(width, depth - 1);
    default: return arithmetic(width, depth - 1);
    }
  }

  Terms terms;
  Model values;

private:
  unsigned anyWidth() { return std::array{1U, 8U, 16U, 32U, 64U}[random() % 5]; }

  uint64_t anyNumber() {
    uint64_t power = uint64_t{1} << (random() % 2 == 0 ? random() % 64 : random() % 5 * 8);
    return std::array<uint64_t, 6>{
        0, ~uint64_t{0}, power, power - 1, random() % 40, random()}[random() % 6];
  }

  Known leaf(unsigned width) {
    APInt value(width, anyNumber() & maskOf(width));
    if (random() % 2 == 0)
      return {terms.constant(width, value.getZExtValue()), value};
    std::vector<Known>& known = variables[width];
    if (known.size() < 2)
      values[known.emplace_back(Known{terms.variable(width), value}).term] = value.getZExtValue();
    return known[random() % known.size()];
  }

  Known concatenation(unsigned width, int depth) {
    Known high = make(width / 2, depth);
    Known low = make(width / 2, depth);
    return {terms.binary(Op::Concat, high.term, low.term), high.value.concat(low.value)};
  }

  Known comparison(int depth) {
    unsigned width = anyWidth();
    auto [left, first] = make(width, depth);
    auto [right, second] = make(width, depth);
    bool overflows = false;
    switch (random() % 6) {
    case 0: return {terms.equal(left, right), APInt(1, first == second)};
    case 1: return {terms.binary(Op::UnsignedLess, left, right), APInt(1, first.ult(second))};
    case 2: return {terms.binary(Op::SignedLess, left, right), APInt(1, first.slt(second))};
    case 3:
      first = first.sadd_ov(second, overflows);
      return {terms.overflows(Op::Add, true, left, right), APInt(1, overflows)};
    case 4:
      first = first.usub_ov(second, overflows);
      return {terms.overflows(Op::Subtract, false, left, right), APInt(1, overflows)};
    default:
      first = first.smul_ov(second, overflows);
      return {terms.overflows(Op::Multiply, true, left, right), APInt(1, overflows)};
    }
  }

  Known arithmetic(unsigned width, int depth) {
    auto [left, first] = make(width, depth);
    auto [right, second] = make(width, depth);
    std::vector<std::pair<Op, APInt>> results{{Op::Add, first + second},
                                              {Op::Subtract, first - second},
                                              {Op::Multiply, first * second},
                                              {Op::And, first & second},
                                              {Op::Or, first | second},
                                              {Op::Xor, first ^ second},
                                              {Op::ShiftLeft, first.shl(second)},
                                              {Op::LogicalShift, first.lshr(second)},
                                              {Op::ArithmeticShift, first.ashr(second)}};
    if (!second.isZero())
      results.insert(results.end(), {{Op::UnsignedDivide, first.udiv(second)},
                                     {Op::UnsignedRemainder, first.urem(second)},
                                     {Op::SignedDivide, first.sdiv(second)},
                                     {Op::SignedRemainder, first.srem(second)}});
    auto [op, value] = results[random() % results.size()];
    return {terms.binary(op, left, right), value};
  }

  std::mt19937_64 random;
  std::map<unsigned, std::vector<Known>> variables;
};

TEST(Terms, IdentitiesKeepTheValue) {
  for (uint64_t seed = 0; seed < 10'000; ++seed) {
    RandomTerms maker(seed);
    Known made = maker.make(seed % 2 == 0 ? 32 : 1, 4);
    ASSERT_EQ(maker.terms.evaluate(made.term,
                                   [&](Term variable) { return maker.values.lookup(variable); }),
              made.value.getZExtValue())
        << "seed " << seed;
  }
}

TEST(Solver, GivesTermsTheirValue) {
  Engine engine;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    RandomTerms maker(seed);
    Known made = maker.make(seed % 2 == 0 ? 16 : 1, 3);
    std::vector<Term> facts;
    for (auto [variable, value] : maker.values)
      facts.push_back(maker.terms.equal(variable, value));
    Solver solver(engine, maker.terms, false);
    Term isRight = maker.terms.equal(made.term, made.value.getZExtValue());
    EXPECT_TRUE(solver.excludes(Query::ValuesDiffer, facts, maker.terms.invert(isRight)))
        << "seed " << seed;
    EXPECT_FALSE(solver.excludes(Query::ValuesDiffer, facts, isRight)) << "seed " << seed;
  }
}

TEST(Solver, FindsARareValue) {
  Engine engine;
  Terms terms;
  Term number = terms.variable(32);
  std::optional<Model> model =
      Solver(engine, terms, false)
          .satisfy(terms.equal(terms.binary(Op::Multiply, number, terms.constant(32, 3)), 370'371));
  ASSERT_TRUE(model);
  EXPECT_EQ(model->lookup(number), 123'457U);
}

TEST(Solver, DoesNotPassWhatItCannotAnswer) {
  Engine engine;
  Terms terms;
  Term left = terms.variable(64);
  Term right = terms.variable(64);
  Term rebuilt = terms.binary(
      Op::Add, terms.binary(Op::Multiply, terms.binary(Op::UnsignedDivide, left, right), right),
      terms.binary(Op::UnsignedRemainder, left, right));
  Solver solver(engine, terms, false);
  EXPECT_FALSE(solver.provesEqual(Query::ValuesDiffer, {}, rebuilt, left));
  EXPECT_TRUE(solver.timedOut());
  Term sum = terms.binary(Op::Add, left, right);
  EXPECT_TRUE(
      solver.provesEqual(Query::ValuesDiffer, {}, terms.binary(Op::Subtract, sum, right), left));
}

TEST(Terms, TwoUsesOfUndefMayDiffer) {
  Terms terms;
  EXPECT_FALSE(terms.valueOf(terms.equal(terms.undef(8), terms.undef(8))));
  EXPECT_FALSE(
      terms.valueOf(terms.withAnyForUndef(terms.binary(Op::Xor, terms.undef(8), terms.undef(8)))));
  EXPECT_EQ(terms.valueOf(terms.both(terms.undef(8), terms.constant(8, 0))), 0U);
}

} // namespace
} // namespace unwindle::smt
