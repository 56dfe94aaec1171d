#include "lowering/proof/state.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace unwindle::proof {

const Value* Cells::find(Key key) const {
  auto found = std::ranges::lower_bound(all, key, {}, &Cell::key);
  return found != all.end() && found->key == key ? &found->value : nullptr;
}

void Cells::set(Key key, Value value) {
  auto found = std::ranges::lower_bound(all, key, {}, &Cell::key);
  if (found != all.end() && found->key == key)
    found->value = value;
  else
    all.insert(found, {key, value});
}

std::span<const Cell> Cells::between(Key from, Key to) const {
  auto first = std::ranges::lower_bound(all, from, {}, &Cell::key);
  return {first, std::find_if(first, all.end(), [&](const Cell& cell) { return cell.key >= to; })};
}

void Cells::erase(Key from, Key to) {
  std::span doomed = between(from, to);
  auto first = all.begin() + (doomed.data() - all.data());
  all.erase(first, first + doomed.size());
}

uint64_t Control::hash() const {
  uint64_t sum = core::mix(indexOf(phase), startupsRun);
  auto add = [&]<class Row>(const std::vector<Row>& rows) {
    static_assert(std::has_unique_object_representations_v<Row>);
    const auto* bytes = reinterpret_cast<const char*>(rows.data());
    if (!rows.empty())
      sum = core::mix(sum, llvm::hash_combine_range(bytes, bytes + (rows.size() * sizeof(Row))));
  };
  [&](const auto&... lists) { (add(lists), ...); }(frames, exits, searches, strands, funclets,
                                                   exceptions, inFlight, caught, heap, exitHandlers,
                                                   output);
  return sum;
}

Block State::unusedEnvironmentBlock() const {
  for (uint32_t number = 0;; ++number) {
    Block block = blockIn(Space::Environment, number);
    auto isIt = [&](const Allocation& allocation) { return allocation.block == block; };
    if (llvm::none_of(left.heap, isIt) && llvm::none_of(right.heap, isIt))
      return block;
  }
}

} // namespace unwindle::proof
