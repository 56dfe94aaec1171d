#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace unwindle::harness {

/// Runs `task` for each index below `count`, on at most `jobs` threads. After a task throws no more
/// are started, and the exception comes out of here.
void inParallel(size_t count, unsigned jobs, llvm::function_ref<void(size_t)> task);

} // namespace unwindle::harness
