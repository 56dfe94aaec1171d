#include "oracle/machine/strands.h"

#include <algorithm>

namespace unwindle::machine {

bool Strands::beginGroup(uint32_t depth) const {
  const std::vector<Point>& starts = code.branches[code.instructions[point].target];
  if (starts.size() <= 1) {
    ++point;
    return true;
  }
  uint32_t outer = current;
  bool joinsNest = code.children[code.instructions[starts[0]].child].outer != none;
  uint32_t root = joinsNest ? all[outer].root : all.size();
  if (outer != none)
    all[outer].state = Strand::State::Waiting;
  current = all.size();
  for (Point start : llvm::drop_end(starts))
    all.push_back({start, code.instructions[start].child, root, outer, depth});
  return false;
}

bool Strands::takeTurn() const {
  Strand& strand = all[current];
  if (std::exchange(strand.state, Strand::State::Running) == Strand::State::HasTurn)
    return true;
  strand.point = point;
  strand.state = Strand::State::Ready;
  return false;
}

bool Strands::endChild() const {
  all[current].state = Strand::State::Done;
  Strand ended = all[current];
  if (llvm::any_of(llvm::drop_begin(all, ended.root), [&](const Strand& strand) {
        return code.children[strand.child].group == code.children[ended.child].group &&
               strand.state != Strand::State::Done;
      }))
    return false;
  if (code.children[ended.child].outer == none)
    all.resize(ended.root);
  if (ended.outer != none)
    all[ended.outer].state = Strand::State::Running;
  current = ended.outer;
  point = code.groupOf(ended.child).end;
  return true;
}

llvm::SmallVector<uint32_t, 4> Strands::runnable() const {
  uint32_t root = all[current].root;
  auto siblingIsUnderWay = [&](const Child& child) {
    return llvm::any_of(llvm::drop_begin(all, root), [&](const Strand& other) {
      return code.children[other.child].group == child.group &&
             other.state != Strand::State::Fresh && other.state != Strand::State::Done;
    });
  };
  llvm::SmallVector<uint32_t, 4> found;
  for (uint32_t index = root; index < all.size(); ++index) {
    const Child& child = code.children[all[index].child];
    if (all[index].state == Strand::State::Ready ||
        (all[index].state == Strand::State::Fresh &&
         (child.interleaved || !siblingIsUnderWay(child))))
      found.push_back(index);
  }
  std::ranges::sort(found, {}, [&](uint32_t index) { return all[index].point; });
  return found;
}

void Strands::switchTo(uint32_t strand) const {
  all[strand].state = Strand::State::HasTurn;
  current = strand;
  point = std::exchange(all[strand].point, none);
}

void Strands::dropOutside(Point target) const {
  while (current != none) {
    uint32_t root = all[current].root;
    if (code.groupOf(all[root].child).contains(target))
      return;
    current = all[root].outer;
    all.resize(root);
    if (current != none)
      all[current].state = Strand::State::Running;
  }
}

} // namespace unwindle::machine
