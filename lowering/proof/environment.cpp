#include "lowering/proof/environment.h"

namespace unwindle::proof {

namespace {

/// What the environment makes is one object, so the two sides' copies are paired from the start.
void pairIfMade(Course& course, Block block) {
  if (course.state->left.cells.find({Kind::Size, block}))
    course.state->pairs.set({Kind::Binding, block}, {course.terms.address(Place{block}.address())});
}

} // namespace

void startEntry(Course& course, const core::Entry& entry, llvm::ArrayRef<Runner*> runners) {
  for (Runner* runner : runners)
    runner->begin();
  for (core::GlobalId global : course.border.code.decidedGlobals) {
    Course::Decision decision(course, *course.border.program.globals[global].callee);
    for (Runner* runner : runners)
      runner->decideGlobal(global, decision);
  }
  if (entry.signature.result.kind == core::PortKind::Object) {
    Block block = course.state->unusedEnvironmentBlock();
    for (Runner* runner : runners)
      runner->reserveResult(block);
    pairIfMade(course, block);
  }
  for (auto [index, callee] : llvm::enumerate(entry.arguments)) {
    Course::Decision decision(course, callee);
    for (Runner* runner : runners)
      runner->decideArgument(index, decision);
    pairIfMade(course, decision.block);
  }
}

void answerCall(Course& course, llvm::ArrayRef<Runner*> runners, bool isResumed) {
  const core::Stub* stub = runners[0]->pendingStub();
  if (!stub)
    return;
  Course::Decision decision(course, stub->callee, isResumed);
  std::optional<TypeSet> thrown = decision.thrown(*stub);
  for (Runner* runner : runners)
    runner->respond(decision, thrown);
  pairIfMade(course, decision.block);
}

} // namespace unwindle::proof
