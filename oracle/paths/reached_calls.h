#pragma once

#include "oracle/machine/code.h"

#include <llvm/ADT/ArrayRef.h>

namespace unwindle::paths {

/// The calls that some defined path makes.
class ReachedCalls {
public:
  explicit ReachedCalls(const machine::Code& code)
      : code(code), isReached(code.instructions.size()) {}

  void add(llvm::ArrayRef<machine::Point> sites);
  bool covers(machine::Point site) const { return isReached[site]; }
  /// Whether every one of them that is in the case's own file is reached.
  bool covers(llvm::ArrayRef<machine::Point> sites) const;
  /// The lines, from `point` to the end of its function, with a call that is not reached.
  std::vector<uint32_t> missedAfter(machine::Point point) const;

private:
  const machine::Code& code;
  std::vector<bool> isReached;
};

} // namespace unwindle::paths
