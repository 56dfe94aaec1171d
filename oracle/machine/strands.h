#pragma once

// `unordered`: each child is a strand of its frame, and the implementation picks which goes on.

#include "oracle/machine/code.h"

#include <llvm/ADT/SmallVector.h>

namespace unwindle::machine {

/// A child of an `unordered` that is under way.
struct Strand {
  enum class State : uint32_t { Fresh, Ready, Running, HasTurn, Waiting, Done };
  Point point; ///< Where it goes on, if it is fresh or ready.
  uint32_t child;
  uint32_t root;  ///< The first strand of its nest.
  uint32_t outer; ///< The strand that was running when its group began.
  uint32_t depth; ///< Of its frame.
  State state = State::Fresh;
  bool operator==(const Strand&) const = default;
};

/// The strands of a run, with the strand and the point that its innermost frame is at. After each
/// call that gives false, the caller must switch to one of those that are runnable.
struct Strands {
  /// True if the group is empty.
  bool beginGroup(uint32_t depth) const;
  /// Before an action that others may precede. True if it is this strand's turn.
  bool takeTurn() const;
  /// True if it was the last of its group, and control is now after that.
  bool endChild() const;
  /// Those of the current nest that may go on, in the order of the text.
  llvm::SmallVector<uint32_t, 4> runnable() const;
  void switchTo(uint32_t strand) const;
  void dropOutside(Point target) const;

  const Code& code;
  std::vector<Strand>& all;
  uint32_t& current;
  Point& point;
};

} // namespace unwindle::machine
