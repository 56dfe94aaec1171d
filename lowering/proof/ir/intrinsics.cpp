#include "lowering/proof/ir/ir_runner.h"
#include "lowering/smt/numbers.h"

namespace unwindle::proof {

namespace Intrinsic = llvm::Intrinsic; // NOLINT(readability-identifier-naming)
using machine::undefined;
using machine::unsupported;

namespace {

/// Null if it is none of those that work lane by lane, with no poison of their own.
Term computeLanewise(Terms& terms, Intrinsic::ID id, llvm::ArrayRef<Term> operands) {
  Term first = operands[0];
  Term second = operands[std::min<size_t>(1, operands.size() - 1)];
  unsigned width = terms.widthOf(first);
  auto number = [&](uint64_t value) { return terms.constant(width, value); };
  auto pick = [&](Op less, Term ifLess, Term otherwise) {
    return terms.select(terms.binary(less, first, second), ifLess, otherwise);
  };
  switch (id) {
  case Intrinsic::umin: return pick(Op::UnsignedLess, first, second);
  case Intrinsic::umax: return pick(Op::UnsignedLess, second, first);
  case Intrinsic::smin: return pick(Op::SignedLess, first, second);
  case Intrinsic::smax: return pick(Op::SignedLess, second, first);
  case Intrinsic::usub_sat:
    return pick(Op::UnsignedLess, number(0), terms.binary(Op::Subtract, first, second));
  case Intrinsic::uadd_sat:
    return terms.select(terms.overflows(Op::Add, false, first, second), number(~uint64_t{0}),
                        terms.binary(Op::Add, first, second));
  case Intrinsic::abs:
    return terms.select(terms.binary(Op::SignedLess, first, number(0)),
                        terms.binary(Op::Subtract, number(0), first), first);
  case Intrinsic::fshl:
  case Intrinsic::fshr: {
    Term count = terms.binary(Op::UnsignedRemainder, operands[2], number(width));
    Term rest = terms.binary(Op::Subtract, number(width), count);
    return terms.either(
        terms.binary(Op::ShiftLeft, first, id == Intrinsic::fshl ? count : rest),
        terms.binary(Op::LogicalShift, second, id == Intrinsic::fshl ? rest : count));
  }
  case Intrinsic::fabs: return terms.both(first, number(smt::maskOf(width - 1)));
  // The profile rules out a target that would fuse the two.
  case Intrinsic::fmuladd:
    return terms.floating(smt::FloatOp::Add, width,
                          terms.floating(smt::FloatOp::Multiply, width, first, second),
                          operands[2]);
  default: return Term::None;
  }
}

} // namespace

void IrRunner::callIntrinsic(const llvm::CallBase& call) {
  auto argument = [&](unsigned index) { return scalar(call.getArgOperand(index)); };
  switch (call.getIntrinsicID()) {
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
    markLifetime(argument(0), call.getIntrinsicID() == Intrinsic::lifetime_start);
    break;
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
  case Intrinsic::memmove:
    if (uint64_t size = sizeFrom(argument(2)); size != 0) {
      Place to = placeOf(argument(0));
      Place from = placeOf(argument(1));
      if (call.getIntrinsicID() != Intrinsic::memmove && to.block == from.block &&
          to.offset != from.offset && std::cmp_less(std::abs(to.offset - from.offset), size))
        undefined("a copy between overlapping objects");
      copyBytes(argument(0), argument(1), size);
      for (unsigned index : {0, 1})
        requireAligned(argument(index), call.getParamAlign(index));
      noteAccess(from.block, Access::Kind::Copy);
      noteAccess(to.block, Access::Kind::Write);
    }
    break;
  case Intrinsic::memset:
  case Intrinsic::memset_inline:
    if (uint64_t size = sizeFrom(argument(2)); size != 0) {
      fillBytes(locate(argument(0), size, true), size, argument(1));
      requireAligned(argument(0), call.getParamAlign(0));
      noteAccess(placeOf(argument(0)).block, Access::Kind::Write);
    }
    break;
  case Intrinsic::assume:
    if (!pathContext.decide(defined(argument(0), "an assumption that is")))
      undefined("an assumption that is false");
    break;
  case Intrinsic::trap:
    if (hasMicrosoftAbi(interface.program.platform))
      unsupported("a hardware fault, in a proof,");
    return end(core::Ending::Trap);
  case Intrinsic::stackrestore: restoreStack(argument(0)); break;
  // These tell the optimiser or the back end something, and do nothing.
  case Intrinsic::donothing:
  case Intrinsic::sideeffect:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::invariant_start:
  case Intrinsic::invariant_end:
  case Intrinsic::localescape:
  case Intrinsic::seh_try_begin:
  case Intrinsic::seh_try_end:
  case Intrinsic::seh_scope_begin:
  case Intrinsic::seh_scope_end: break;
  default: return resume(computeIntrinsic(call));
  }
  resume({});
}

IrRunner::Lanes IrRunner::computeIntrinsic(const llvm::CallBase& call) {
  auto argument = [&](unsigned index) { return scalar(call.getArgOperand(index)); };
  switch (call.getIntrinsicID()) {
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::threadlocal_address:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group: return {argument(0)};
  case Intrinsic::eh_typeid_for: return {selectorFor(call.getArgOperand(0), call.getFunction())};
  // A frame's address is its depth, and a saved stack pointer the count of its allocations.
  case Intrinsic::localaddress: return {number(64, depth() + 1)};
  case Intrinsic::eh_recoverfp: return {argument(1)};
  case Intrinsic::stacksave:
    return {number(
        64, llvm::count_if(side->heap, [](const Allocation& each) { return each.depth != none; }))};
  case Intrinsic::localrecover: {
    uint64_t owner = sizeFrom(argument(1)) - 1;
    if (owner > depth() || side->frames[owner].role != Frame::Role::Body ||
        &bodyOf(side->frames[owner]).function != call.getArgOperand(0)->stripPointerCasts())
      undefined("llvm.localrecover with a frame of another function");
    return {
        pointerTo({stackBlock(owner, bodyOf(side->frames[owner]).escaped[sizeFrom(argument(2))])})};
  }
  case Intrinsic::eh_exceptioncode:
    return lanesOfRegister(body().numberOf(call.getArgOperand(0)), call.getType());
  default: break;
  }
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call);
      checked && checked->getLHS()->getType()->isIntegerTy()) {
    unsigned opcode = checked->getBinaryOp();
    Op op = opcode == llvm::Instruction::Add ? Op::Add : Op::Subtract;
    op = opcode == llvm::Instruction::Mul ? Op::Multiply : op;
    Term poison = terms.either(argument(0).poison, argument(1).poison);
    return {{terms.binary(op, argument(0).bits, argument(1).bits), poison},
            {terms.overflows(op, checked->isSigned(), argument(0).bits, argument(1).bits), poison}};
  }
  Lanes result;
  for (size_t index = 0; !call.arg_empty() && call.getType() == call.getArgOperand(0)->getType() &&
                         index < shapeOf(call.getType()).size();
       ++index) {
    llvm::SmallVector<Term, 3> operands;
    Term poison = Term::False;
    for (const llvm::Value* operand : call.args()) {
      Lanes lanes = lanesOf(operand);
      Value value = lanes[std::min(index, lanes.size() - 1)];
      operands.push_back(value.bits);
      poison = terms.either(poison, value.poison);
    }
    if (call.getIntrinsicID() == Intrinsic::abs)
      poison = terms.either(
          poison,
          terms.both(operands[1],
                     terms.equal(operands[0], uint64_t{1} << (terms.widthOf(operands[0]) - 1))));
    result.push_back({computeLanewise(terms, call.getIntrinsicID(), operands), poison});
  }
  if (result.empty() || result[0].bits == Term::None)
    unsupported("the intrinsic " + call.getCalledFunction()->getName().str());
  return result;
}

void IrRunner::markLifetime(Value pointer, bool starts) {
  if (pointer.poison == Term::True)
    return;
  Block block = placeOf(pointer).block;
  if (spaceOf(block) != Space::Stack)
    unsupported("a lifetime marker on storage that is not a slot of the entry block");
  side->cells.eraseAll(Kind::Memory, block);
  if (which == Side::Left && interface.isBetweenModules())
    pathContext.state->pairs.eraseAll(Kind::Binding, block);
  if (starts)
    side->cells.set({Kind::Started, block}, {Term::True});
  else
    side->cells.erase({Kind::Started, block});
}

void IrRunner::restoreStack(Value mark) {
  llvm::SmallVector<Block, 4> allocated;
  for (const Allocation& allocation : side->heap)
    if (allocation.depth != none)
      allocated.push_back(allocation.block);
  uint64_t kept = sizeFrom(mark);
  if (kept > allocated.size())
    undefined("the stack is restored to a place that it has left");
  for (Block block : llvm::drop_begin(allocated, kept))
    retire(block);
}

} // namespace unwindle::proof
