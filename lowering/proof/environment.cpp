#include "lowering/proof/environment.h"

namespace unwindle::proof {

namespace {

/// What the environment makes is one object, so the two sides' copies are paired from the start.
void pairIfMade(PathContext& pathContext, Block block) {
  if (pathContext.state->left.cells.find({Kind::Size, block}))
    pathContext.state->pairs.set({Kind::Binding, block},
                                 {pathContext.terms.address(Place{block}.address())});
}

} // namespace

void startEntry(PathContext& pathContext, const core::Entry& entry,
                llvm::ArrayRef<Runner*> runners) {
  for (Runner* runner : runners)
    runner->begin();
  for (core::GlobalId global : pathContext.interface.code.decidedGlobals) {
    PathContext::Decision decision(pathContext,
                                   *pathContext.interface.program.globals[global].callee);
    for (Runner* runner : runners)
      runner->decideGlobal(global, decision);
  }
  if (entry.signature.result.kind == core::ParameterKind::Object) {
    Block block = pathContext.state->unusedEnvironmentBlock();
    for (Runner* runner : runners)
      runner->reserveResult(block);
    pairIfMade(pathContext, block);
  }
  for (auto [index, callee] : llvm::enumerate(entry.arguments)) {
    PathContext::Decision decision(pathContext, callee);
    for (Runner* runner : runners)
      runner->decideArgument(index, decision);
    pairIfMade(pathContext, decision.block);
  }
}

void answerCall(PathContext& pathContext, llvm::ArrayRef<Runner*> runners, bool isResumed) {
  const core::Stub* stub = runners[0]->pendingStub();
  if (!stub)
    return;
  PathContext::Decision decision(pathContext, stub->callee, isResumed);
  std::optional<TypeSet> thrown = decision.thrown(*stub);
  for (Runner* runner : runners)
    runner->respond(decision, thrown);
  pairIfMade(pathContext, decision.block);
}

} // namespace unwindle::proof
