#pragma once

// The environment's turns. It takes each once for all the sides that are running.

#include "lowering/proof/runner.h"

namespace unwindle::proof {

/// The left side's blocks that the environment may reach, and where the right side has each.
std::vector<std::pair<Block, Place>> sharedBlocks(PathContext& pathContext);

/// Sets up the program, and decides its undefined variables and the entry's arguments.
void startEntry(PathContext& pathContext, const core::Entry& entry,
                llvm::ArrayRef<Runner*> runners);

/// Decides the call that the sides have stopped at, if they have stopped at one.
void answerCall(PathContext& pathContext, llvm::ArrayRef<Runner*> runners, bool isResumed);

} // namespace unwindle::proof
