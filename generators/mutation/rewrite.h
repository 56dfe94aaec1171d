#pragma once

#include "oracle/syntax/tree.h"

namespace unwindle::mutation {

/// Changes to a parsed text. They all refer to the original, so one parse serves any number of
/// them. A change that would cut across an earlier one is refused.
class Rewrite {
public:
  explicit Rewrite(const syntax::Tree& tree) : tree(tree) {}

  /// Of two wrappings of one range, the earlier is outside.
  bool wrap(syntax::Range range, std::string before, std::string after = {});
  bool insert(size_t offset, std::string text) { return wrap({offset, offset}, std::move(text)); }
  bool replace(syntax::Range range, std::string text);

  std::string text() const;

  const syntax::Tree& tree;

private:
  struct Change {
    syntax::Range range;
    std::string before;
    std::string after;
    bool replaces;
  };

  bool add(Change change);

  std::vector<Change> changes;
};

} // namespace unwindle::mutation
