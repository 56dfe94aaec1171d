// Microsoft's ABI: unwinding through the pads, and entering and leaving funclets. A frame that is
// being left by an exception is at the point after its last instruction.

#include "lowering/proof/ir/ir_runner.h"

namespace unwindle::proof {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;
using machine::undefined;

void IrRunner::beginUnwinding(Exit exit) {
  // With no handler at all, nothing is unwound.
  if (Caller caller = side->frames[exit.frame].caller;
      exit.kind == Exit::Kind::Doomed && caller != Caller::Search && caller != Caller::Unwinder)
    return end(core::Ending::Terminate);
  side->exits.push_back(exit);
  unwindFromCall();
}

void IrRunner::unwindFromCall() {
  if (frame().role != Frame::Role::Body)
    return leaveFrameByUnwinding();
  // A rethrown exception has come this far already.
  if (frame().point == body().code.size() || current().isEHPad())
    return;
  Block exception = side->exits.back().exception;
  const auto& call = cast<llvm::CallBase>(current());
  const auto* invoke = dyn_cast<llvm::InvokeInst>(&call);
  if (!invoke || !usesStructuredHandlers(body().function))
    requireMayUnwind(call, exception);
  unwindTo(invoke && sees(frame(), exception) ? invoke->getUnwindDest() : nullptr);
}

void IrRunner::unwindTo(const llvm::BasicBlock* pad) {
  if (pad)
    jump(pad);
  else
    frame().point = body().code.size();
}

/// False if that has started the destructor of an exception, or a search. The step is then taken
/// again.
bool IrRunner::leaveFuncletsUpTo(const llvm::Value* parent) {
  while (!side->funclets.empty() && side->funclets.back().depth == depth()) {
    const llvm::Instruction* pad = body().code[side->funclets.back().point];
    if (pad == parent)
      return true;
    side->funclets.pop_back();
    if (isa<llvm::CleanupPadInst>(pad)) {
      // The exception replaces the one for which a `__finally` block was running.
      Block replaced = side->exits.end()[-2].exception;
      side->exits.erase(side->exits.end() - 2);
      drop(replaced);
    } else if (!usesStructuredHandlers(body().function) && endCatch(Caller::Unwinder)) {
      return false;
    } else if (Exit exit = side->exits.back(); exit.kind == Exit::Kind::Relayed &&
                                               exit.frame == depth() &&
                                               body().code[exit.detail] == pad) {
      side->exits.pop_back();
      beginSearch(exit.exception, Search::Cause::Throw);
      return false;
    }
  }
  if (parent && !isa<llvm::ConstantTokenNone>(parent))
    undefined("a pad is entered from outside the funclet that it is within");
  return true;
}

void IrRunner::leaveFrameByUnwinding() {
  if (!leaveFuncletsUpTo(nullptr))
    return;
  Exit exit = side->exits.back();
  if (exit.frame == depth()) {
    if (exit.kind == Exit::Kind::Doomed)
      return end(frame().caller == Caller::Search ? core::Ending::Abort : core::Ending::Terminate);
    if (exit.target != none || exit.kind == Exit::Kind::Relayed)
      undefined("an exception passes the handler that was found for it");
    side->exits.pop_back();
  }
  if (unwindOutOfFrame(exit.exception))
    unwindFromCall();
}

void IrRunner::executePad(const llvm::Instruction& pad) {
  if (side->exits.empty())
    machine::unsupported("a funclet on this target");
  Exit exit = side->exits.back();
  if (const auto* dispatch = dyn_cast<llvm::CatchSwitchInst>(&pad)) {
    if (!leaveFuncletsUpTo(dispatch->getParentPad()))
      return;
    bool landsHere = exit.frame == depth() && exit.detail == frame().point;
    return unwindTo(landsHere ? body().code[exit.target]->getParent() : dispatch->getUnwindDest());
  }
  if (const auto* cleanup = dyn_cast<llvm::CleanupPadInst>(&pad)) {
    if (!leaveFuncletsUpTo(cleanup->getParentPad()))
      return;
  } else {
    side->exits.pop_back();
    if (exit.kind == Exit::Kind::Filtered) {
      assign(&pad, number(32, exceptionAt(exit.exception).code));
      drop(exit.exception);
    } else {
      beginCatch(exit.exception);
    }
  }
  side->funclets.push_back({depth(), frame().point});
  advance();
}

void IrRunner::executeFuncletReturn(const llvm::Instruction& instruction) {
  uint32_t pad = body().pointOf(cast<llvm::Instruction>(instruction.getOperand(0)));
  if (side->funclets.empty() || side->funclets.back() != Site{depth(), pad})
    undefined("a return from a funclet that is not the innermost");
  side->funclets.pop_back();
  if (const auto* cleanup = dyn_cast<llvm::CleanupReturnInst>(&instruction))
    return unwindTo(cleanup->getUnwindDest());
  jump(cast<llvm::CatchReturnInst>(instruction).getSuccessor());
  if (!usesStructuredHandlers(body().function))
    endCatch(Caller::Unwinder);
}

} // namespace unwindle::proof
