#pragma once

#include "generators/random/features.h"

#include <vector>

namespace unwindle::random {

struct CaseOptions {
  uint64_t seed = 0;
  unsigned functions = 20;  ///< Entries, named f0, f1 and so on.
  unsigned statements = 30; ///< Roughly how many each entry has, at all depths.
  bool exceptions = true;
  bool throwingDestructors = true; ///< Has no effect without exceptions.
  /// For the MSVC target: some functions use `__try`, over-aligned variables and `alloca`.
  bool structured = false;
  // These two have no effect without it.
  bool nullStores = false;        ///< For /EHa.
  bool jumpsOutOfFinally = false; ///< Clang calls them undefined.
  /// The case has these, with what they need, and favours them. It draws the others.
  Features with = {};
  /// It has none of these, nor any that needs one. This wins over `with`.
  Features without = {};
};

/// The flags that a case must have for a kind of compiler.
std::vector<std::string> flagsFor(const CaseOptions& options);
/// A line that gives a case these flags, if there are any.
std::string lineFor(const std::vector<std::string>& flags);

Features drawFeatures(const CaseOptions& options);

/// An open case that terminates, with defined behaviour, whatever its environment decides.
/// The same options give the same text on every machine.
std::string generateCase(const CaseOptions& options);

} // namespace unwindle::random
