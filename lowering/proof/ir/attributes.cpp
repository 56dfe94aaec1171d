// The attributes and metadata that speak of one value.

#include "lowering/proof/ir/ir_runner.h"

#include <llvm/IR/ConstantRange.h>

namespace unwindle::proof {

using llvm::Attribute;

// Where a case is the left side, the core may not see the undefined behaviour that breaks a
// promise.
bool IrRunner::isAssumed(Term broken, const char* promise) {
  if (assumesPromises())
    return true;
  if (broken != Term::False)
    promisesOfRun.push_back(
        {terms[broken].hasAddress ? Term::True : terms.withAnyForUndef(broken), promise});
  return false;
}

Value IrRunner::withRange(Value value, const llvm::ConstantRange& range) {
  unsigned width = terms.widthOf(value.bits);
  if (range.isFullSet())
    return value;
  Term distance = terms.binary(Op::Subtract, value.bits,
                               terms.constant(width, range.getLower().getZExtValue()));
  Term outside = terms.invert(
      terms.binary(Op::UnsignedLess, distance,
                   terms.constant(width, (range.getUpper() - range.getLower()).getZExtValue())));
  if (isAssumed(terms.both(outside, terms.invert(value.poison)), "a range"))
    value.poison = terms.either(value.poison, outside);
  return value;
}

Value IrRunner::withNonNull(Value value) {
  Term isNull = terms[value.bits].hasAddress ? Term::False : terms.equal(value.bits, 0);
  if (isAssumed(terms.both(isNull, terms.invert(value.poison)), "nonnull"))
    value.poison = terms.either(value.poison, isNull);
  return value;
}

void IrRunner::requireDefined(Value value) {
  // The core's unknown values are undef here, so only poison counts against a case.
  if (isAssumed(value.poison, "noundef"))
    defined(value, "noundef on");
}

Term IrRunner::misalignmentOf(Value pointer, uint64_t alignment) {
  if (alignment == 1 || !interface.isBetweenModules() || terms[pointer.bits].op != Op::Address)
    return Term::False;
  Place place = Place::of(terms[pointer.bits].value);
  Term low = terms.constant(64, place.offset);
  if (const Value* own = side->cells.find({Kind::Size, place.block, 1}))
    low = terms.binary(Op::Add, low, own->bits);
  else if (alignment > alignmentOf(place.block) && which == Side::Right)
    doubtOfRun = "the right side takes an object to be more aligned than it need be";
  else if (alignment > alignmentOf(place.block))
    machine::unsupported("an object that is taken to be more aligned than it need be");
  return terms.invert(terms.equal(terms.both(low, terms.constant(64, alignment - 1)), 0));
}

uint64_t IrRunner::alignmentOf(Block block) {
  constexpr uint64_t ofHeap = 16;
  const llvm::Value* object = own.symbols.lookup(block);
  if (spaceOf(block) == Space::Stack && side->frames[depthOf(block)].role == Frame::Role::Body) {
    const Body& owner = bodyOf(side->frames[depthOf(block)]);
    uint32_t number = owner.slots[slotOf(block)].number;
    uint32_t parameters = owner.function.arg_size();
    object = number < parameters ? static_cast<const llvm::Value*>(owner.function.getArg(number))
                                 : owner.code[number - parameters];
  }
  return object ? object->getPointerAlignment(layout).value() : ofHeap;
}

void IrRunner::requireAligned(Value pointer, llvm::MaybeAlign alignment) {
  if (pathContext.decide(misalignmentOf(pointer, alignment.valueOrOne().value())))
    machine::undefined("an access that is less aligned than it says");
}

void IrRunner::requireDereferenceable(Value pointer, uint64_t bytes, bool mayBeNull) {
  try {
    if (!mayBeNull || placeOf(pointer).block != Block::None)
      requireInside(placeOf(pointer), bytes);
  } catch (const machine::Fault& fault) {
    if (isAssumed(fault.status == machine::Status::Undefined ? Term::True : Term::False,
                  "dereferenceable"))
      throw;
  }
}

void IrRunner::applyAttributes(llvm::MutableArrayRef<Value> lanes, llvm::AttributeSet first,
                               llvm::AttributeSet second) {
  for (Value& value : lanes) {
    for (llvm::AttributeSet set : {first, second}) {
      if (!set.hasAttributes())
        continue;
      if (set.hasAttribute(Attribute::NonNull))
        value = withNonNull(value);
      if (set.hasAttribute(Attribute::Range))
        value = withRange(value, set.getAttribute(Attribute::Range).getRange());
      // On a copy in memory, it says how that is aligned.
      if (!set.hasAttribute(Attribute::ByVal))
        value.poison = terms.either(value.poison,
                                    misalignmentOf(value, set.getAlignment().valueOrOne().value()));
    }
    for (llvm::AttributeSet set : {first, second}) {
      if (set.hasAttribute(Attribute::NoUndef))
        requireDefined(value);
      if (uint64_t bytes = set.getDereferenceableBytes())
        requireDereferenceable(value, bytes, false);
      if (uint64_t bytes = set.getDereferenceableOrNullBytes())
        requireDereferenceable(value, bytes, true);
    }
  }
}

void IrRunner::applyMetadata(llvm::MutableArrayRef<Value> lanes,
                             const llvm::Instruction& instruction) {
  if (!instruction.hasMetadataOtherThanDebugLoc())
    return;
  for (Value& value : lanes) {
    if (const llvm::MDNode* range = instruction.getMetadata(llvm::LLVMContext::MD_range)) {
      if (range->getNumOperands() != 2)
        machine::unsupported("!range with several intervals");
      value = withRange(value, llvm::getConstantRangeFromMetadata(*range));
    }
    if (instruction.hasMetadata(llvm::LLVMContext::MD_nonnull))
      value = withNonNull(value);
    if (instruction.hasMetadata(llvm::LLVMContext::MD_noundef))
      requireDefined(value);
  }
}

IrRunner::Lanes IrRunner::argumentOf(const llvm::CallBase& call, unsigned index) {
  Lanes lanes = lanesOf(call.getArgOperand(index));
  const llvm::Function* callee = call.getCalledFunction();
  // A function that is defined applies its own.
  applyAttributes(lanes, call.getParamAttributes(index),
                  callee && callee->isDeclaration() ? callee->getAttributes().getParamAttrs(index)
                                                    : llvm::AttributeSet());
  return lanes;
}

} // namespace unwindle::proof
