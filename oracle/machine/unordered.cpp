// The machine's steps in an `unordered`, and the races that it notices there.

#include "oracle/machine/machine.h"

namespace unwindle::machine {

using namespace core;

void Machine::execute(const Unordered& /*node*/, const Instruction& /*instruction*/) {
  if (!strandsOfFrame().beginGroup(frames.size() - 1))
    schedule();
}

void Machine::schedule() {
  llvm::SmallVector<uint32_t, 4> runnable = strandsOfFrame().runnable();
  if (runnable.size() == 1)
    return strandsOfFrame().switchTo(runnable[0]);
  uint64_t site = 1;
  for (uint32_t index : runnable)
    site = mix(site, strands[index].point);
  offer(Choice::Kind::Strand, site, runnable.size());
}

void Machine::forgetSequencedAccesses() {
  if (frame().strand == none)
    accesses.resize(frame().firstAccess);
}

// [intro.execution]: a store that is unsequenced with another access to its location is undefined.
void Machine::noteAccess(Pointer address, Type type, bool writes) {
  Access access{frame().point, address, sizeOn(program().platform, type), writes};
  for (const Access& earlier : llvm::ArrayRef(accesses).drop_front(frame().firstAccess))
    if ((earlier.writes || writes) && earlier.address.bits < address.bits + access.size &&
        address.bits < earlier.address.bits + earlier.size &&
        code->areUnsequenced(earlier.point, access.point))
      undefined("unsequenced accesses to one object, one of them a store");
  accesses.push_back(access);
}

} // namespace unwindle::machine
