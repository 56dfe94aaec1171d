#pragma once

#include "oracle/core/program.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace unwindle::core {

/// The blocks directly inside a statement, in the order of the text.
std::vector<Block*> blocksOf(Statement& statement);
std::vector<const Block*> blocksOf(const Statement& statement);

/// The operands that a statement itself reads.
std::vector<Operand> operandsOf(const Statement& statement);

/// Visits every statement at any depth, each before those inside it.
void forEachStatement(const Block& block, llvm::function_ref<void(const Statement&)> visit);

bool performs(const Program& program, Primitive primitive);

/// The functions and globals that running an entry may use.
struct Reach {
  std::vector<FunctionId> functions;
  std::vector<GlobalId> globals;
};
Reach reachOf(const Program& program, const Entry& entry);

/// What an entry shares with the environment, beyond its arguments.
struct Surroundings {
  std::vector<GlobalId> globals; ///< Those that are named and watched.
  /// It can reach a variable that no event shows, so only another call tells what it left there.
  bool hasHiddenState = false;
};
Surroundings surroundingsOf(const Program& program, const Entry& entry);

} // namespace unwindle::core
