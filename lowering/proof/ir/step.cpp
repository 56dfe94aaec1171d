// Instructions: control, and access to memory.

#include "lowering/proof/ir/ir_runner.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace unwindle::proof {

using llvm::cast;
using llvm::dyn_cast;
using llvm::Instruction;
using machine::undefined;

void IrRunner::step() {
  if (frame().point == body().code.size())
    return leaveFrameByUnwinding();
  const Instruction& instruction = current();
  switch (instruction.getOpcode()) {
  case Instruction::Br:
  case Instruction::Switch: return executeBranch(instruction);
  case Instruction::Ret: return executeReturn(cast<llvm::ReturnInst>(instruction));
  case Instruction::Unreachable: undefined("control reaches 'unreachable'");
  case Instruction::Call:
  case Instruction::Invoke: return executeCall(cast<llvm::CallBase>(instruction));
  case Instruction::Resume: return executeResume(cast<llvm::ResumeInst>(instruction));
  case Instruction::CatchSwitch:
  case Instruction::CatchPad:
  case Instruction::CleanupPad: return executePad(instruction);
  case Instruction::CatchRet:
  case Instruction::CleanupRet: return executeFuncletReturn(instruction);
  case Instruction::Load:
  case Instruction::Store: executeAccess(instruction); break;
  case Instruction::Alloca: executeAlloca(cast<llvm::AllocaInst>(instruction)); break;
  case Instruction::GetElementPtr:
    assign(&instruction, elementAddress(cast<llvm::GetElementPtrInst>(instruction)));
    break;
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector: assign(&instruction, rearrange(instruction)); break;
  case Instruction::BitCast:
    assign(&instruction, reinterpret(lanesOf(instruction.getOperand(0)), instruction.getType()));
    break;
  default: assign(&instruction, compute(instruction));
  }
  advance();
}

// The PHIs of a block all read before any of them writes.
void IrRunner::jump(const llvm::BasicBlock* to) {
  const llvm::BasicBlock* from = current().getParent();
  llvm::SmallVector<Lanes, 4> incoming;
  for (const llvm::PHINode& phi : to->phis())
    incoming.push_back(lanesOf(phi.getIncomingValueForBlock(from)));
  for (auto [phi, lanes] : llvm::zip(to->phis(), incoming))
    assign(&phi, lanes);
  frame().point = body().pointOf(&to->front()) + incoming.size();
}

void IrRunner::executeBranch(const Instruction& instruction) {
  const auto* branch = dyn_cast<llvm::BranchInst>(&instruction);
  if (branch && branch->isUnconditional())
    return jump(branch->getSuccessor(0));
  const auto* table = dyn_cast<llvm::SwitchInst>(&instruction);
  Term condition =
      defined(scalar(branch ? branch->getCondition() : table->getCondition()), "a branch on");
  if (!mayBranchOn(condition))
    return;
  if (branch)
    return jump(branch->getSuccessor(pathContext.decide(condition) ? 0 : 1));
  for (const auto& option : table->cases())
    if (pathContext.decide(terms.equal(condition, option.getCaseValue()->getZExtValue())))
      return jump(option.getCaseSuccessor());
  jump(table->getDefaultDest());
}

void IrRunner::executeAccess(const Instruction& instruction) {
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  llvm::Type* type = llvm::getLoadStoreType(&instruction);
  const auto* stored = dyn_cast<llvm::StoreInst>(&instruction);
  auto give = [&](const Lanes& lanes) {
    applyMetadata(lanes, instruction);
    assign(&instruction, lanes);
  };
  if (llvm::isa<llvm::AllocaInst>(address))
    if (const Body::Slot* slot = body().slotAt(body().numberOf(address)); slot && slot->isRegister)
      return stored ? assign(address, lanesOf(stored->getValueOperand()))
                    : give(lanesOfRegister(slot->number, type));
  if (layout.getTypeStoreSize(type) == 0)
    return;
  Value pointer = scalar(address);
  if (hasMicrosoftAbi(interface.program.platform) && instruction.isVolatile() &&
      placeOf(pointer).block == Block::None)
    machine::unsupported("a hardware fault, in a proof,");
  if (!stored && (type->isIntegerTy() || type->isFloatTy() || type->isDoubleTy()) &&
      llvm::is_contained({8, 16, 32, 64}, type->getScalarSizeInBits()))
    if (std::optional<Value> listed = lookUp(pointer, type->getScalarSizeInBits() / 8))
      return give({*listed});
  Place place = locate(pointer, layout.getTypeStoreSize(type), stored != nullptr);
  requireAligned(pointer, llvm::getLoadStoreAlignment(&instruction));
  noteAccess(place.block, stored ? Access::Kind::Write : Access::Kind::Read);
  if (stored)
    store(place, type, lanesOf(stored->getValueOperand()));
  else
    give(load(place, type));
}

void IrRunner::executeAlloca(const llvm::AllocaInst& instruction) {
  if (body().slotAt(body().numberOf(&instruction)))
    return;
  Term count = terms.resize(defined(scalar(instruction.getArraySize()), "a size that is"), 64);
  Term size =
      terms.binary(Op::Multiply, count,
                   terms.constant(64, layout.getTypeAllocSize(instruction.getAllocatedType())));
  // A later one has a higher name, which is all that a saved stack pointer has to know.
  uint32_t name = slotLimit;
  for (const Allocation& other : side->heap)
    name = other.depth == none ? name : numberOf(other.block) + 1;
  Block block = allocate(size, core::Origin::Automatic, blockIn(Space::Heap, name));
  allocationOf(block)->depth = depth();
  assign(&instruction, pointerTo({block}));
}

bool IrRunner::leavesBlock(Block block, Term offset) {
  if (hasUnknownBounds(block) &&
      pathContext.decide(terms.binary(Op::SignedLess, offset, terms.constant(64, 0))))
    machine::unsupported("memory before what a pointer from outside points to");
  // Only its users know more of a variable of another file.
  if (const llvm::GlobalVariable* variable = variableAt(block);
      variable && !variable->hasInitializer() && !terms[offset].hasVariable)
    return false;
  if (!pathContext.decide(terms.binary(Op::UnsignedLess, sizeOf(block), offset)))
    return false;
  if (hasUnknownBounds(block) && pathContext.isConcrete())
    machine::unsupported("memory far behind a pointer from outside");
  return true;
}

// Outside a table, a pointer is a concrete place, so its index is taken value by value.
Value IrRunner::elementAddress(const llvm::GetElementPtrInst& instruction) {
  if (instruction.getType()->isVectorTy())
    machine::unsupported("a vector of addresses");
  Value base = scalar(instruction.getPointerOperand());
  if (!instruction.hasAllConstantIndices())
    base.bits = withSettledIndex(base.bits);
  Term offset = terms.constant(64, 0);
  for (auto step = llvm::gep_type_begin(instruction); step != llvm::gep_type_end(instruction);
       ++step) {
    Value index = scalar(step.getOperand());
    base.poison = terms.either(base.poison, index.poison);
    Term bytes = step.isStruct()
                     ? terms.constant(64, layout.getStructLayout(step.getStructType())
                                              ->getElementOffset(*terms.valueOf(index.bits)))
                     : terms.binary(Op::Multiply, terms.resize(index.bits, 64, true),
                                    terms.constant(64, step.getSequentialElementStride(layout)));
    offset = terms.binary(Op::Add, offset, bytes);
  }
  // No address is so small that a negative offset does not wrap.
  if (instruction.hasNoUnsignedWrap() && terms[base.bits].hasAddress)
    base.poison =
        terms.either(base.poison, terms.binary(Op::SignedLess, offset, terms.constant(64, 0)));
  if (instruction.isInBounds() && terms.valueOf(base.bits) == 0 && interface.isOfIr())
    return {base.bits, terms.either(base.poison, terms.invert(terms.equal(offset, 0)))};
  if (terms[base.bits].op == Op::Address &&
      (terms[offset].hasVariable || (interface.isOfIr() && terms.valueOf(offset) != 0)) &&
      !terms[offset].hasUndef) {
    Place place = Place::of(terms[base.bits].value);
    Term moved = terms.binary(Op::Add, offset, terms.constant(64, place.offset));
    if (pathContext.decide(base.poison) ||
        (instruction.isInBounds() && isLive(place.block) &&
         spaceOf(place.block) != Space::Function && leavesBlock(place.block, moved)))
      return {terms.constant(64, 0), Term::True};
    base.poison = Term::False;
    if (!tablePointerOf(base.bits))
      offset = terms.constant(64, pathContext.settle(offset, "an index"));
  }
  return {terms.binary(Op::Add, base.bits, offset), base.poison};
}

} // namespace unwindle::proof
