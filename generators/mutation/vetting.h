#pragma once

// Rewriting can make a program invalid, endless or undefined. The oracle picks out those that it
// can judge, before any compiler sees them.

#include "generators/random/random_case.h"
#include "oracle/case.h"

#include <map>

namespace unwindle::mutation {

using Entries = std::vector<std::string>;

/// A case that is made of other programs, each with its own entries.
struct RewrittenCase {
  Source source;
  unsigned functions = 0; ///< The programs, without the controls.
  /// The entries that are to be judged. Each has those of the unchanged programs that it was made
  /// from, which are in the case as controls.
  std::map<std::string, Entries> parents = {};
};

struct Standards {
  Profile profile;
  uint32_t paths;
  /// Of the path on which the environment throws nothing.
  size_t leastEvents = 0;
};

/// The entries of each program, when it follows `head` in a file. There are none for a program that
/// is not valid, takes long, or has an entry that could never pass, nor after `most` were accepted.
std::vector<Entries> vet(const Source& head, std::vector<std::string> programs, size_t most,
                         const Standards& standards);

} // namespace unwindle::mutation
