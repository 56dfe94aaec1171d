// The instructions that compute each lane from the same lane of their operands.

#include "lowering/proof/ir/ir_runner.h"
#include "lowering/smt/numbers.h"

#include <llvm/IR/Operator.h>

namespace unwindle::proof {

using llvm::CmpInst;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using smt::FloatOp;

namespace {

Op operationOf(unsigned opcode) {
  switch (opcode) {
  case Instruction::Add: return Op::Add;
  case Instruction::Sub: return Op::Subtract;
  case Instruction::Mul: return Op::Multiply;
  case Instruction::UDiv: return Op::UnsignedDivide;
  case Instruction::SDiv: return Op::SignedDivide;
  case Instruction::URem: return Op::UnsignedRemainder;
  case Instruction::SRem: return Op::SignedRemainder;
  case Instruction::Shl: return Op::ShiftLeft;
  case Instruction::LShr: return Op::LogicalShift;
  case Instruction::AShr: return Op::ArithmeticShift;
  case Instruction::And: return Op::And;
  case Instruction::Or: return Op::Or;
  default: return Op::Xor;
  }
}

Term compareIntegers(Terms& terms, CmpInst::Predicate predicate, Term left, Term right) {
  if (llvm::ICmpInst::isEquality(predicate))
    return predicate == CmpInst::ICMP_EQ ? terms.equal(left, right)
                                         : terms.invert(terms.equal(left, right));
  if (!CmpInst::isStrictPredicate(predicate))
    return terms.invert(
        compareIntegers(terms, CmpInst::getInversePredicate(predicate), left, right));
  if (llvm::ICmpInst::isGT(predicate))
    std::swap(left, right);
  return terms.binary(CmpInst::isSigned(predicate) ? Op::SignedLess : Op::UnsignedLess, left,
                      right);
}

// The bits of the predicate are equal, greater, less and unordered. The last is the others'
// inverse.
Term compareFloats(Terms& terms, unsigned predicate, Term left, Term right) {
  if (predicate == CmpInst::FCMP_ORD)
    return terms.invert(terms.floating(FloatOp::Unordered, 1, left, right));
  if ((predicate & CmpInst::FCMP_UNO) != 0)
    return terms.invert(compareFloats(terms, predicate ^ CmpInst::FCMP_TRUE, left, right));
  Term holds = Term::False;
  if ((predicate & CmpInst::FCMP_OLT) != 0)
    holds = terms.floating(FloatOp::Less, 1, left, right);
  if ((predicate & CmpInst::FCMP_OGT) != 0)
    holds = terms.either(holds, terms.floating(FloatOp::Less, 1, right, left));
  if ((predicate & CmpInst::FCMP_OEQ) != 0)
    holds = terms.either(holds, terms.floating(FloatOp::Equal, 1, left, right));
  return holds;
}

Term isNegative(Terms& terms, Term term) {
  return terms.binary(Op::SignedLess, term, terms.constant(terms.widthOf(term), 0));
}

} // namespace

IrRunner::Lanes IrRunner::compute(const Instruction& instruction) {
  if (!isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, CmpInst, llvm::SelectInst,
           llvm::FreezeInst>(instruction) ||
      instruction.getOpcode() == Instruction::FRem || isa<llvm::AddrSpaceCastInst>(instruction))
    machine::unsupported(std::string("the instruction '") + instruction.getOpcodeName() + "'");
  if (isa<llvm::FPMathOperator>(instruction) && instruction.getFastMathFlags().any())
    machine::unsupported("floating-point arithmetic with fast-math flags");
  llvm::SmallVector<Lanes, 3> operands;
  for (const llvm::Value* operand : instruction.operands())
    operands.push_back(lanesOf(operand));
  Lanes result;
  for (auto [index, lane] : llvm::enumerate(shapeOf(instruction.getType()))) {
    llvm::SmallVector<Value, 3> values;
    for (const Lanes& operand : operands)
      values.push_back(operand[operand.size() == 1 ? 0 : index]);
    result.push_back(computeLane(instruction, values, lane.width));
  }
  return result;
}

Value IrRunner::computeLane(const Instruction& instruction, Values operands, unsigned width) {
  if (isa<llvm::CastInst>(instruction))
    return convert(instruction, operands[0], width);
  Term left = operands[0].bits;
  Term right = operands.back().bits;
  Term poison = terms.either(operands[0].poison, operands.back().poison);
  auto floating = [&](FloatOp op) { return Value{terms.floating(op, width, left, right), poison}; };
  switch (instruction.getOpcode()) {
  case Instruction::Select: return choose(operands[0], operands[1], operands[2]);
  case Instruction::Freeze: return freeze(operands[0]);
  case Instruction::FNeg: return {negated(terms, left), poison};
  case Instruction::FAdd: return floating(FloatOp::Add);
  case Instruction::FSub: return floating(FloatOp::Subtract);
  case Instruction::FMul: return floating(FloatOp::Multiply);
  case Instruction::FDiv: return floating(FloatOp::Divide);
  case Instruction::FCmp:
    return {compareFloats(terms, llvm::cast<CmpInst>(instruction).getPredicate(), left, right),
            poison};
  case Instruction::ICmp: {
    const auto& comparison = llvm::cast<llvm::ICmpInst>(instruction);
    left = withSettledIndex(left);
    right = withSettledIndex(right);
    requireComparable(left, right);
    if (comparison.hasSameSign())
      poison = terms.either(
          poison, terms.binary(Op::Xor, isNegative(terms, left), isNegative(terms, right)));
    return {compareIntegers(terms, comparison.getPredicate(), left, right), poison};
  }
  default: return computeInteger(instruction, operands[0], operands[1]);
  }
}

Value IrRunner::computeInteger(const Instruction& instruction, Value left, Value right) {
  Op op = operationOf(instruction.getOpcode());
  unsigned width = terms.widthOf(left.bits);
  bool isSigned = op == Op::SignedDivide || op == Op::SignedRemainder;
  if (instruction.isIntDivRem()) {
    right = {defined(right, "a division by")};
    if (pathContext.decide(divisionFails(terms, left.bits, right.bits, isSigned)))
      machine::undefined("division by zero, or one that overflows");
  }
  Value result{terms.binary(op, left.bits, right.bits), terms.either(left.poison, right.poison)};
  auto poisonIf = [&](Term condition) { result.poison = terms.either(result.poison, condition); };
  auto poisonUnlessUndone = [&](Op inverse) {
    poisonIf(terms.invert(terms.equal(terms.binary(inverse, result.bits, right.bits), left.bits)));
  };
  if (instruction.isShift())
    poisonIf(terms.binary(Op::UnsignedLess, terms.constant(width, width - 1), right.bits));
  if (isa<llvm::OverflowingBinaryOperator>(instruction))
    for (bool wrapsSigned : {false, true}) {
      if (!(wrapsSigned ? instruction.hasNoSignedWrap() : instruction.hasNoUnsignedWrap()))
        continue;
      if (op == Op::ShiftLeft)
        poisonUnlessUndone(wrapsSigned ? Op::ArithmeticShift : Op::LogicalShift);
      else
        poisonIf(terms.overflows(op, wrapsSigned, left.bits, right.bits));
    }
  if (isa<llvm::PossiblyExactOperator>(instruction) && instruction.isExact())
    poisonUnlessUndone(instruction.isShift() ? Op::ShiftLeft : Op::Multiply);
  if (const auto* disjoint = dyn_cast<llvm::PossiblyDisjointInst>(&instruction);
      disjoint && disjoint->isDisjoint())
    poisonIf(terms.invert(terms.equal(terms.both(left.bits, right.bits), 0)));
  return result;
}

Value IrRunner::convert(const Instruction& instruction, Value from, unsigned width) {
  unsigned opcode = instruction.getOpcode();
  bool isSigned =
      opcode == Instruction::SExt || opcode == Instruction::SIToFP || opcode == Instruction::FPToSI;
  auto poisonIf = [&](Term condition) { from.poison = terms.either(from.poison, condition); };
  if (isa<llvm::PossiblyNonNegInst>(instruction) && instruction.hasNonNeg())
    poisonIf(isNegative(terms, from.bits));
  switch (opcode) {
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return {terms.floating(FloatOp::Resize, width, from.bits, from.bits), from.poison};
  case Instruction::SIToFP:
  case Instruction::UIToFP: return {fromInteger(terms, from.bits, isSigned, width), from.poison};
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    poisonIf(doesNotFit(terms, from.bits, isSigned, width));
    return {terms.floating(isSigned ? FloatOp::ToSigned : FloatOp::ToUnsigned, width, from.bits,
                           from.bits),
            from.poison};
  default: break;
  }
  Term resized = terms.resize(withSettledIndex(from.bits), width, isSigned);
  if (const auto* cut = dyn_cast<llvm::TruncInst>(&instruction))
    for (bool wrapsSigned : {false, true})
      if (wrapsSigned ? cut->hasNoSignedWrap() : cut->hasNoUnsignedWrap())
        poisonIf(terms.invert(
            terms.equal(terms.resize(resized, terms.widthOf(from.bits), wrapsSigned), from.bits)));
  return {resized, from.poison};
}

// The terms take two blocks to be apart.
void IrRunner::requireComparable(Term left, Term right) {
  if (!interface.isOfIr() || terms[left].op != Op::Address || terms[right].op != Op::Address)
    return;
  Place places[] = {Place::of(terms[left].value), Place::of(terms[right].value)};
  if (places[0].block == places[1].block)
    return;
  if (mayAlias(places[0].block, places[1].block))
    doubtOfRun = "two pointers that may be equal are compared";
  for (Place place : places)
    if (spaceOf(place.block) != Space::Function &&
        (!isLive(place.block) ||
         (place.offset != 0 &&
          !pathContext.decide(terms.binary(Op::UnsignedLess, terms.constant(64, place.offset),
                                           sizeOf(place.block))))))
      machine::unsupported("a comparison of a pointer that is outside a live object");
}

Value IrRunner::choose(Value condition, Value then, Value otherwise) {
  // Where a pointer points, and whether a value is undef, are kept concrete.
  auto isSpecial = [&](Value value) {
    return terms[value.bits].hasAddress || terms[value.bits].hasUndef;
  };
  if ((isSpecial(then) || isSpecial(otherwise)) && !terms[condition.bits].hasUndef)
    condition.bits = pathContext.decide(condition.bits) ? Term::True : Term::False;
  return {
      terms.select(condition.bits, then.bits, otherwise.bits),
      terms.either(condition.poison, terms.select(condition.bits, then.poison, otherwise.poison))};
}

Value IrRunner::freeze(Value value) {
  unsigned width = terms.widthOf(value.bits);
  bool isPoison = !terms[value.poison].hasUndef && pathContext.decide(value.poison);
  // An input that may be poison may be undef too, which the environment does not try.
  if (which == Side::Left && interface.isBetweenModules() && value.poison != Term::False)
    doubtOfRun = "the left side freezes a value that may be undef";
  if (!isPoison && !terms[value.bits].hasUndef && !terms[value.poison].hasUndef)
    return {value.bits};
  if (which == Side::Left)
    machine::unsupported("freezing poison or undef on the left side");
  auto any = [&](unsigned bits) {
    return pathContext.anyValue(bits, (uint64_t{1} << 62) + freezes++);
  };
  if (isPoison || terms[value.poison].hasUndef)
    return {any(width)};
  return {terms.replaceUndef(value.bits, any)};
}

} // namespace unwindle::proof
