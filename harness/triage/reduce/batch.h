#pragma once

// Many edits of one draft in one file, each in a namespace. The declarations that come before an
// edit's first change are written once, for all.

#include "harness/triage/reduce/reducers.h"

#include <map>

namespace unwindle::triage {

/// The edited text from the offset `from` of the draft on.
struct Tail {
  size_t from;
  std::string text;
};
using Tails = std::map<size_t, Tail>;

class Batcher {
public:
  Batcher(const Draft& draft, std::string path, Profile profile);

  Tail tailOf(const Edit& edit) const;
  Source join(const Tails& tails) const { return layOut(tails).source; }
  /// Takes out those with errors, or all if the errors are in none. False if there was no error.
  bool dropInvalid(Tails& tails) const;
  /// The key of the tail that has this entry.
  std::optional<size_t> ownerOf(llvm::StringRef entry) const;

private:
  struct Batch {
    Source source;
    std::map<size_t, syntax::Range> places = {};
  };

  Batch layOut(const Tails& tails) const;
  std::string preamble() const;
  std::string asMember(const Tail& tail, size_t key) const;
  std::string withTraitsOutside(llvm::StringRef text, size_t from, size_t key) const;

  const Draft& draft;
  std::string path;
  Profile profile;
  std::vector<size_t> cuts; ///< Where a tail may begin, in order.
};

} // namespace unwindle::triage
