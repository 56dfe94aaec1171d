#pragma once

// The environment's turns. It takes each once for all the sides that are running.

#include "lowering/proof/runner.h"

namespace unwindle::proof {

/// The left side's blocks that the environment may reach, and where the right side has each.
std::vector<std::pair<Block, Place>> sharedBlocks(PathContext& pathContext,
                                                  llvm::function_ref<bool(Block)> isAlso = {});

/// A cell that the environment can reach, as each side has it.
struct Watch {
  Place left;
  Place right;
  core::Type type;
  bool isWritable;
  uint64_t mask;
};
std::vector<Watch> watchesOf(PathContext& pathContext);

/// Sets up the program, and decides its undefined variables and the entry's arguments.
void startEntry(PathContext& pathContext, const core::Entry& entry,
                llvm::ArrayRef<Runner*> runners);

/// Decides what the sides have halted for, if anything: a call, or whether the entry runs again.
void answer(PathContext& pathContext, const core::Entry& entry, llvm::ArrayRef<Runner*> runners,
            Halt::Kind halt);

} // namespace unwindle::proof
