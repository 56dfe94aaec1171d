#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace unwindle::system {

/// Runs `task` for each index below `count`, on at most `jobs` threads. After a task throws no more
/// are started, and the exception comes out of here.
void inParallel(size_t count, unsigned jobs, llvm::function_ref<void(size_t)> task);

/// The first item of each list, then the second of each, and so on.
template <class Item> std::vector<Item> interleave(std::vector<std::vector<Item>> lists) {
  std::vector<Item> all;
  for (size_t position = 0, before = 1; std::exchange(before, all.size()) != all.size(); ++position)
    for (std::vector<Item>& list : lists)
      if (position < list.size())
        all.push_back(std::move(list[position]));
  return all;
}

} // namespace unwindle::system
