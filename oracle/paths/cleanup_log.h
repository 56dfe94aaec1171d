#pragma once

#include "oracle/machine/machine.h"

namespace unwindle::paths {

/// The cleanups that the paths of one entry have run.
class CleanupLog {
public:
  explicit CleanupLog(const machine::Code& code) : code(code), exitsAt(code.instructions.size()) {}

  void note(machine::Point site, core::Departure exit);
  /// A run counts only if it is a path that will be judged.
  void endRun(bool counts);
  std::vector<core::Situation> situations() const;

private:
  const machine::Code& code;
  std::vector<uint16_t> exitsAt; ///< For each point, a bit for each `Departure`.
  std::vector<std::pair<machine::Point, uint16_t>> pending;
};

} // namespace unwindle::paths
