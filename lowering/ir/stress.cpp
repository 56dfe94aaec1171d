// Back-end stress. A witness is kept twice: in a variable that will be promoted, and in memory.
// Both change together around calls, so they never differ. Pads compare them, which keeps the
// promoted one live through PHIs on pads and from one funclet into another, and gives branches that
// are never taken. Those can lead anywhere. If a back end loses the value, the program traps.

#include "lowering/ir/reshape.h"
#include "oracle/core/interface.h"

#include <llvm/IR/EHPersonalities.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace unwindle::ir {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::InvokeInst;

namespace {

// Each makes the back end clone all that it can reach.
constexpr unsigned strayEdgeLimit = 2;

class Stress {
public:
  Stress(llvm::Function& function, uint64_t seed)
      : function(function), state(core::hashText(function.getName().str().c_str(), seed)),
        builder(function.getEntryBlock().getTerminator()) {}

  void apply() {
    survey();
    addWitness();
    for (InvokeInst* invoke : invokes) {
      changeWitnessAround(*invoke);
      if (oneIn(4))
        addUnreachablePad(*invoke);
      if (!invoke->getType()->isVoidTy() && oneIn(2))
        makeResultEdgeCritical(*invoke);
    }
    for (Instruction* pad : pads)
      if (!oneIn(3))
        compareBefore(pad->getNextNode(), strayTarget());
    for (Instruction* exit : returns)
      compareBefore(exit, sharedTail);
  }

private:
  bool oneIn(uint64_t count) { return below(count) == 0; }
  uint64_t below(uint64_t count) { return (state = core::mix(state, 1)) % count; }
  BasicBlock* newBlock(const char* name) {
    return BasicBlock::Create(function.getContext(), name, &function);
  }

  void survey() {
    auto colours = llvm::colorEHFunclets(function);
    for (BasicBlock& block : function) {
      if (auto* invoke = llvm::dyn_cast<InvokeInst>(block.getTerminator()))
        invokes.push_back(invoke);
      if (llvm::isa<llvm::ReturnInst>(block.getTerminator()))
        returns.push_back(block.getTerminator());
      if (block.isEHPad() && !block.front().isTerminator())
        pads.push_back(&block.front());
      // The lowering carries no value into a block that it names after a point of the core.
      if (block.getName().starts_with("point.") && colours[&block].front()->isEntryBlock())
        labels.push_back(&block);
    }
    for (Instruction& instruction : function.getEntryBlock())
      if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        exposeScalar(*slot);
  }

  /// A slot that only ever holds one scalar can be promoted, once that is its type.
  static void exposeScalar(llvm::AllocaInst& slot) {
    llvm::Type* held = nullptr;
    for (const llvm::User* user : slot.users()) {
      llvm::Type* type =
          llvm::getLoadStorePointerOperand(user) == &slot ? llvm::getLoadStoreType(user) : nullptr;
      if (!type || (held && held != type) ||
          user->getOperand(0) == (llvm::isa<llvm::StoreInst>(user) ? &slot : nullptr))
        return;
      held = type;
    }
    if (held)
      slot.setAllocatedType(held);
  }

  void addWitness() {
    witness = builder.CreateAlloca(builder.getInt32Ty(), nullptr, "witness");
    // An array is not promoted.
    twin = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt32Ty(), 1), nullptr, "twin");
    setWitness(builder.getInt32(0));
    // A block that several funclets share can never return to one of them.
    sharedTail = newBlock("shared");
    builder.SetInsertPoint(sharedTail);
    builder.CreateStore(builder.CreateLoad(builder.getInt32Ty(), witness), twin);
    builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
    builder.CreateUnreachable();
  }

  void setWitness(llvm::Value* value) {
    builder.CreateStore(value, witness);
    builder.CreateStore(value, twin);
  }

  void changeWitnessAround(InvokeInst& invoke) {
    builder.SetInsertPoint(&invoke);
    if (oneIn(2))
      setWitness(builder.getInt32(1 + below(1000)));
    builder.SetInsertPoint(invoke.getNormalDest()->getFirstInsertionPt());
    if (invoke.getType()->isIntegerTy(32) && oneIn(2))
      setWitness(&invoke);
  }

  /// Splits the block, and gives its first half, which goes to `never` if the witness is lost.
  BasicBlock* compareBefore(Instruction* place, BasicBlock* never) {
    BasicBlock* first = place->getParent();
    BasicBlock* rest = first->splitBasicBlock(place, "witnessed");
    first->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(first);
    llvm::Value* promoted = builder.CreateLoad(builder.getInt32Ty(), witness);
    builder.CreateCondBr(
        builder.CreateICmpEQ(promoted, builder.CreateLoad(builder.getInt32Ty(), twin)), rest,
        never);
    return first;
  }

  BasicBlock* strayTarget() {
    if (labels.empty() || strayEdges == strayEdgeLimit || !oneIn(4))
      return sharedTail;
    ++strayEdges;
    return labels[below(labels.size())];
  }

  void makeResultEdgeCritical(InvokeInst& invoke) {
    BasicBlock* join = invoke.getNormalDest();
    BasicBlock* bypass = compareBefore(&invoke, join);
    builder.SetInsertPoint(join->begin());
    llvm::PHINode* result = builder.CreatePHI(invoke.getType(), 2, "critical");
    invoke.replaceAllUsesWith(result);
    result->addIncoming(&invoke, invoke.getParent());
    result->addIncoming(llvm::Constant::getNullValue(invoke.getType()), bypass);
  }

  /// Either nothing leads to it and it leads to a real pad, or a call that cannot throw leads to
  /// it.
  void addUnreachablePad(InvokeInst& invoke) {
    BasicBlock* real = invoke.getUnwindDest();
    llvm::SmallVector<llvm::OperandBundleDef, 1> bundles;
    invoke.getOperandBundlesAsDefs(bundles);
    auto* enclosing = bundles.empty() ? nullptr : llvm::cast<Instruction>(bundles[0].inputs()[0]);
    // The back end refuses a pad inside a cleanup funclet, and says so.
    if (llvm::isa_and_nonnull<llvm::CleanupPadInst>(enclosing))
      return;
    BasicBlock* pad = newBlock("unreachable.pad");
    builder.SetInsertPoint(pad);
    bool isOrphan = oneIn(2);
    if (real->isLandingPad()) {
      builder.CreateLandingPad(real->getLandingPadInst()->getType(), 0)->setCleanup(true);
      isOrphan ? static_cast<void>(builder.CreateBr(sharedTail))
               : static_cast<void>(builder.CreateUnreachable());
    } else if (isOrphan) {
      auto* dispatch = llvm::dyn_cast<llvm::CatchSwitchInst>(&real->front());
      llvm::Value* parent = dispatch
                                ? dispatch->getParentPad()
                                : llvm::cast<llvm::FuncletPadInst>(real->front()).getParentPad();
      builder.CreateCleanupRet(builder.CreateCleanupPad(parent), real);
    } else {
      builder.CreateCleanupPad(enclosing ? static_cast<llvm::Value*>(enclosing)
                                         : llvm::ConstantTokenNone::get(function.getContext()));
      builder.CreateUnreachable();
    }
    if (isOrphan)
      return;
    BasicBlock* first = invoke.getParent();
    BasicBlock* rest = first->splitBasicBlock(&invoke, "nothing.thrown");
    first->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(first);
    builder.CreateInvoke(
        llvm::Intrinsic::getOrInsertDeclaration(function.getParent(), llvm::Intrinsic::donothing),
        rest, pad, {}, bundles);
  }

  llvm::Function& function;
  uint64_t state;
  llvm::IRBuilder<> builder;
  std::vector<InvokeInst*> invokes;
  std::vector<Instruction*> pads;
  std::vector<Instruction*> returns;
  std::vector<BasicBlock*> labels;
  llvm::Value* witness = nullptr;
  llvm::Value* twin = nullptr;
  BasicBlock* sharedTail = nullptr;
  unsigned strayEdges = 0;
};

} // namespace

void addStress(llvm::Function& function, uint64_t seed) {
  if (function.hasPersonalityFn())
    Stress(function, seed).apply();
}

} // namespace unwindle::ir
