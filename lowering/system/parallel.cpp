#include "lowering/system/parallel.h"

#include "lowering/system/interruption.h"

#include <atomic>
#include <future>
#include <vector>

namespace unwindle::system {

void inParallel(size_t count, unsigned jobs, llvm::function_ref<void(size_t)> task) {
  std::atomic<size_t> next = 0;
  auto work = [&, flag = InterruptionScope::current()] {
    InterruptionScope scope(flag);
    try {
      for (size_t index = next++; index < count; index = next++)
        task(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (size_t thread = 1; thread < std::min<size_t>(jobs, count); ++thread)
    others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others)
    other.get();
}

} // namespace unwindle::system
