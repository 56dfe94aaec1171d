#pragma once

// The rules of control, as decisions with no state. The machine, the prover and the reference
// lowering all ask here, and differ only in how they take a step.

#include "oracle/machine/code.h"

namespace unwindle::machine {

/// Whether an exit leaves the scope that owns the registration at `site`. A `target` of none leaves
/// the frame.
inline bool leaves(const Code& code, Point site, Point target, bool isGoto) {
  if (target == none)
    return true;
  const Instruction& destination = code.instructions[target];
  // What was registered outside a running cleanup waits until that is over.
  if (!destination.cleanupBody.contains(site))
    return false;
  if (!code.instructions[site].owner.contains(target))
    return true;
  if (!isGoto || site < target)
    return false;
  // A later child of an `unordered` may have run first, and no jump goes back over it.
  return destination.child == none || code.children[destination.child].range.contains(site);
}

/// An exit that gets beyond a running cleanup replaces the exit that ran it.
inline bool replacesExit(const Code& code, Point running, Point target) {
  return !code.bodyOf(running).contains(target);
}

enum class ExitKind : uint8_t {
  Normal,
  Unwinding,
  BlindUnwinding, ///< For a structured exception, in a function that is not asynchronous.
};

inline ExitKind kindOfExit(bool unwinds, bool isStructured, bool seesStructured) {
  if (!unwinds)
    return ExitKind::Normal;
  return isStructured && !seesStructured ? ExitKind::BlindUnwinding : ExitKind::Unwinding;
}

/// Whether the exit does not know of the cleanup, which is then lost.
inline bool overlooks(ExitKind exit, core::RunsOn runsOn) {
  return exit == ExitKind::BlindUnwinding && runsOn <= core::RunsOn::All;
}

/// Whether the exit runs a cleanup whose scope it leaves.
inline bool runs(ExitKind exit, core::RunsOn runsOn) {
  return !overlooks(exit, runsOn) &&
         runsOn != (exit == ExitKind::Normal ? core::RunsOn::Unwinding : core::RunsOn::Normal);
}

/// [except.throw]: a cleanup that unwinding runs may not exit by an exception.
inline bool stopsException(const core::Cleanup& cleanup, bool runsForUnwinding) {
  return runsForUnwinding && cleanup.runsOn != core::RunsOn::Finally;
}

/// What a search knows of an exception in one frame.
struct Sought {
  bool isStructured;
  bool isRethrown;
  bool frameSeesStructured;
  bool isInEarlyBlock; ///< Or in a filter.
};

/// [except.handle]: the first handler that takes the exception. `matches` is asked of their types
/// in order, and of no more than it must be.
inline std::optional<size_t> handlerFor(const core::Try& attempt, Sought sought,
                                        llvm::function_ref<bool(core::TypeId)> matches) {
  bool isSeen = !sought.isStructured || sought.frameSeesStructured;
  for (auto [index, handler] : llvm::enumerate(attempt.handlers))
    if ((handler.onlyRethrown ? sought.isRethrown : isSeen) &&
        (!handler.type || matches(*handler.type)))
      return index;
  return std::nullopt;
}

enum class AtWall : uint8_t { Passes, Stops, MayStop, Unspecified };

inline AtWall atWall(core::Platform platform, Sought sought, bool hasPassedOne) {
  if (sought.isStructured)
    return sought.frameSeesStructured || sought.isInEarlyBlock ? AtWall::Unspecified
                                                               : AtWall::Passes;
  // In Microsoft's ABI a function's wall may be a cleanup that terminates, which the search does
  // not see.
  if (!hasMicrosoftAbi(platform) || sought.isInEarlyBlock)
    return AtWall::Stops;
  return hasPassedOne ? AtWall::Passes : AtWall::MayStop;
}

/// Whether the cleanup at this site, if there is one, is that of a temporary.
inline bool endsTemporary(const Code& code, Point site) {
  const auto* cleanup =
      site == none ? nullptr : std::get_if<core::Cleanup>(&code.instructions[site].statement->node);
  return cleanup && isTemporary(cleanup->rule);
}

} // namespace unwindle::machine
