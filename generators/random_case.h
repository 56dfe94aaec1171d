#pragma once

#include <cstdint>
#include <string>

namespace unwindle::generators {

struct CaseOptions {
  uint64_t seed = 0;
  unsigned functions = 20;  ///< Entries, named f0, f1 and so on.
  unsigned statements = 30; ///< Roughly how many each entry has, at all depths.
  bool exceptions = true;
  bool throwingDestructors = true; ///< Has no effect without exceptions.
};

/// An open case in C++17 that terminates, with defined behaviour, whatever its environment decides.
/// The same options give the same text on every machine.
std::string generateCase(const CaseOptions& options);

} // namespace unwindle::generators
