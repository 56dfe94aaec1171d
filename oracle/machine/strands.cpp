// `unordered`: each child is a strand of its frame, and the implementation picks which goes on.

#include "oracle/machine/machine.h"

#include <algorithm>

namespace unwindle::machine {

using namespace core;

void Machine::execute(const Unordered& node, const Instruction& instruction) {
  const std::vector<Point>& starts = code->branches[instruction.target];
  if (node.children.empty())
    return advance();
  uint32_t outer = frame().strand;
  bool joinsNest = code->children[at(starts[0]).child].outer != none;
  uint32_t root = joinsNest ? strands[outer].root : strands.size();
  if (outer != none)
    strands[outer].state = Strand::State::Waiting;
  frame().strand = strands.size();
  for (size_t index = 0; index < node.children.size(); ++index)
    strands.push_back({starts[index], at(starts[index]).child, root, outer});
  schedule();
}

/// Before an action that others may precede. False if the strand has to wait for its turn.
bool Machine::takesTurn() {
  Strand& strand = strands[frame().strand];
  if (std::exchange(strand.hasTurn, false))
    return true;
  strand.point = frame().point;
  strand.state = Strand::State::Ready;
  schedule();
  return false;
}

void Machine::endChild() {
  Strand& ended = strands[frame().strand];
  ended.state = Strand::State::Done;
  Point group = code->children[ended.child].group;
  bool groupIsDone =
      std::all_of(strands.begin() + ended.root, strands.end(), [&](const Strand& strand) {
        return code->children[strand.child].group != group || strand.state == Strand::State::Done;
      });
  if (!groupIsDone)
    return schedule();

  uint32_t outer = ended.outer;
  if (code->children[ended.child].outer == none)
    strands.resize(ended.root);
  if (outer == none)
    accesses.resize(frame().firstAccess);
  else
    strands[outer].state = Strand::State::Running;
  frame().strand = outer;
  frame().point = code->branches[at(group).target].back();
}

/// The strands of the current nest that may go on, in the order of the text.
llvm::SmallVector<uint32_t, 4> Machine::runnableStrands() const {
  uint32_t root = strands[frames.back().strand].root;
  auto siblingIsUnderWay = [&](const Child& child) {
    return std::any_of(strands.begin() + root, strands.end(), [&](const Strand& other) {
      return code->children[other.child].group == child.group &&
             other.state != Strand::State::Fresh && other.state != Strand::State::Done;
    });
  };
  llvm::SmallVector<uint32_t, 4> runnable;
  for (uint32_t index = root; index < strands.size(); ++index) {
    const Child& child = code->children[strands[index].child];
    if (strands[index].state == Strand::State::Ready ||
        (strands[index].state == Strand::State::Fresh &&
         (child.interleaved || !siblingIsUnderWay(child))))
      runnable.push_back(index);
  }
  std::ranges::sort(runnable, {}, [&](uint32_t index) { return strands[index].point; });
  return runnable;
}

void Machine::schedule() {
  llvm::SmallVector<uint32_t, 4> runnable = runnableStrands();
  if (runnable.size() == 1)
    return switchTo(runnable[0]);
  uint64_t site = 1;
  for (uint32_t index : runnable)
    site = mix(site, strands[index].point);
  offer(Choice::Kind::Strand, site, runnable.size());
}

void Machine::switchTo(uint32_t strand) {
  strands[strand].state = Strand::State::Running;
  strands[strand].hasTurn = true;
  frame().strand = strand;
  frame().point = strands[strand].point;
}

void Machine::dropStrandsOutside(Point target) {
  while (frame().strand != none) {
    uint32_t root = strands[frame().strand].root;
    Point group = code->children[strands[root].child].group;
    if (Range{group + 1, code->branches[at(group).target].back()}.contains(target))
      return;
    frame().strand = strands[root].outer;
    strands.resize(root);
    if (frame().strand != none)
      strands[frame().strand].state = Strand::State::Running;
  }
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
