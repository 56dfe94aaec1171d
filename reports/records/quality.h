#pragma once

// What a compiler's lowering spends on cleanups, beside what the reference lowering does.

#include "reports/records/result.h"

namespace unwindle::records {

struct Counts {
  uint32_t compiler = 0;
  uint32_t reference = 0;
};

/// One function under one compiler.
struct Quality {
  /// The calls of one function that cleanups call, on one variable or on all other objects.
  struct Copies {
    std::string callee;
    std::string variable;
    Counts counts;
  };

  std::string file;
  std::string function;
  std::string compiler;
  Counts pads = {};
  std::vector<Copies> cleanups = {};
  /// If set, nothing could be counted.
  std::string reason = {};
};

ExitCode exitCodeFor(std::span<const Quality> functions);

} // namespace unwindle::records
