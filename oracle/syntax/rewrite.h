#pragma once

// Changes to a text. They all refer to the original, so one parse serves any number of them.

#include "oracle/syntax/tree.h"

namespace unwindle::syntax {

struct Change {
  Range range;
  std::string text = {};
};

/// Insertions at one place keep their order. Of changes that overlap, the outer one wins.
std::string withChanges(std::string_view text, const std::vector<Change>& changes);

/// Changes that nest. One that would cut across an earlier one is refused.
class Rewrite {
public:
  explicit Rewrite(const Tree& tree) : tree(tree) {}

  /// Of two wrappings of one range, the earlier is outside.
  bool wrap(Range range, std::string before, std::string after = {}) {
    return add({range, std::move(before), std::move(after), false});
  }
  bool insert(size_t offset, std::string text) { return wrap({offset, offset}, std::move(text)); }
  bool replace(Range range, std::string text) { return add({range, std::move(text), {}, true}); }
  std::string text() const;

  const Tree& tree;

private:
  struct Wrapping {
    Range range;
    std::string before;
    std::string after;
    bool replaces;
  };
  bool add(Wrapping wrapping);

  std::vector<Wrapping> wrappings;
};

} // namespace unwindle::syntax
