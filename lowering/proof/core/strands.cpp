// `unordered`: each child is a strand of its frame, and which goes on is latitude.

#include "lowering/proof/core/core_runner.h"

namespace unwindle::proof {

using machine::Point;
using StrandState = Strand::State;

machine::Range CoreRunner::rangeOfGroup(uint32_t child) const {
  Point group = code.children[child].group;
  return {group + 1, code.branches[at(group).target].back()};
}

void CoreRunner::execute(const core::Unordered& node, const Instruction& instruction) {
  if (node.children.empty())
    return advance();
  std::vector<Strand>& strands = side->strands;
  const std::vector<Point>& starts = code.branches[instruction.target];
  uint32_t outer = frame().strand;
  bool joinsNest = code.children[at(starts[0]).child].outer != none;
  uint32_t root = joinsNest ? strands[outer].root : strands.size();
  if (outer != none)
    strands[outer].state = StrandState::Waiting;
  frame().strand = strands.size();
  for (Point start : llvm::drop_end(starts))
    strands.push_back({start, at(start).child, root, outer, depth()});
  schedule();
}

/// Before an action that others may precede. False if the strand has to wait for its turn.
bool CoreRunner::takesTurn() {
  Strand& strand = side->strands[frame().strand];
  if (std::exchange(strand.state, StrandState::Running) == StrandState::HasTurn)
    return true;
  strand.point = frame().point;
  strand.state = StrandState::Ready;
  schedule();
  return false;
}

void CoreRunner::endChild() {
  std::vector<Strand>& strands = side->strands;
  strands[frame().strand].state = StrandState::Done;
  strands[frame().strand].point = none;
  Strand ended = strands[frame().strand];
  if (llvm::any_of(llvm::drop_begin(strands, ended.root), [&](const Strand& strand) {
        return code.children[strand.child].group == code.children[ended.child].group &&
               strand.state != StrandState::Done;
      }))
    return schedule();
  if (code.children[ended.child].outer == none)
    strands.erase(strands.begin() + ended.root, strands.end());
  if (ended.outer != none)
    strands[ended.outer].state = StrandState::Running;
  frame().strand = ended.outer;
  frame().point = rangeOfGroup(ended.child).end;
}

void CoreRunner::schedule() {
  std::vector<Strand>& strands = side->strands;
  uint32_t root = strands[frame().strand].root;
  auto siblingIsUnderWay = [&](const machine::Child& child) {
    return llvm::any_of(llvm::drop_begin(strands, root), [&](const Strand& other) {
      return code.children[other.child].group == child.group && other.state != StrandState::Fresh &&
             other.state != StrandState::Done;
    });
  };
  llvm::SmallVector<uint32_t, 4> runnable;
  for (uint32_t index = root; index < strands.size(); ++index) {
    const machine::Child& child = code.children[strands[index].child];
    if (strands[index].state == StrandState::Ready ||
        (strands[index].state == StrandState::Fresh &&
         (child.interleaved || !siblingIsUnderWay(child))))
      runnable.push_back(index);
  }
  std::ranges::sort(runnable, {}, [&](uint32_t index) { return strands[index].point; });
  if (which == Side::Left && options.reversesOrder)
    std::ranges::reverse(runnable);
  // A compiler is likely to go on with the child that it has begun.
  auto current = llvm::find(runnable, frame().strand);
  uint32_t first = current != runnable.end() && strands[*current].state == StrandState::Ready
                       ? current - runnable.begin()
                       : 0;
  uint32_t next =
      runnable[runnable.size() == 1 ? 0
                                    : pathContext.chooseLatitude(which, runnable.size(), first)];
  strands[next].state = StrandState::HasTurn;
  frame().strand = next;
  frame().point = std::exchange(strands[next].point, none);
}

void CoreRunner::dropStrandsOutside(Point target) {
  std::vector<Strand>& strands = side->strands;
  while (frame().strand != none) {
    uint32_t root = strands[frame().strand].root;
    if (rangeOfGroup(strands[root].child).contains(target))
      return;
    frame().strand = strands[root].outer;
    strands.erase(strands.begin() + root, strands.end());
    if (frame().strand != none)
      strands[frame().strand].state = StrandState::Running;
  }
}

} // namespace unwindle::proof
