#pragma once

// What ties the traces of an exported case to that case and its build. The runtime writes it before
// the first trace, from the files that it finds around it.

#include "oracle/core/interface.h"

#include <cstddef>

namespace unwindle::plan {

struct Receipt {
  uint64_t programStamp; ///< Drawn for each exported case, and linked into its program.
  uint64_t planStamp;    ///< The same number, as the plan has it.
  uint64_t source;
  uint64_t notes;
  uint64_t program;
};

constexpr const char* sourceFiles[] = {"case.cpp", "case.c"};
/// `run.bat` writes the first for each build, and the second for each trip.
constexpr const char* noteFiles[] = {"compiler.txt", "../trip.txt"};
constexpr const char* programFiles[] = {"program.exe"};

/// A copy between systems may change the ends of lines.
constexpr uint64_t hashContents(const char* bytes, size_t size, uint64_t hash) {
  for (size_t at = 0; at < size; ++at)
    if (bytes[at] != '\r')
      hash = core::mix(hash, static_cast<unsigned char>(bytes[at]));
  return hash;
}

} // namespace unwindle::plan
