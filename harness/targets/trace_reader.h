#pragma once

#include "harness/targets/runtime/plan.h"
#include "oracle/core/program.h"
#include "oracle/judge/trace.h"

#include <fstream>

namespace unwindle::targets {

/// The traces of a native run, in the order of its paths.
class TraceReader {
public:
  /// The traces begin `start` bytes into the file.
  TraceReader(const std::string& path, const core::Program& program, size_t start = 0);

  /// False if there is no whole trace left.
  bool next(judge::Trace& trace);

private:
  /// Makes `words` the next ones of the file, if it has so many.
  bool take(size_t count);
  bool isWellFormed(const plan::Record& record) const;

  std::ifstream file;
  std::vector<bool> isStubCallee;
  std::vector<uint64_t> buffer;
  size_t filled = 0;
  size_t taken = 0;
  std::span<const uint64_t> words;
};

} // namespace unwindle::targets
