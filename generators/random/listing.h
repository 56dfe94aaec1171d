#pragma once

#include "generators/random/random.h"

#include <string>
#include <vector>

namespace unwindle::random {

/// The indented lines of one function, and its labels. A label is made when a `goto` asks for one,
/// always in a block that is still open, so no jump enters a scope.
class Listing {
public:
  /// The suffix keeps its labels apart from those of the listing that it is part of.
  explicit Listing(unsigned indent, std::string labelSuffix = "")
      : indent(indent), labelSuffix(std::move(labelSuffix)) {}

  void statement(const std::string& text);
  /// A statement that no forward jump may pass.
  void declaration(const std::string& text);
  /// Puts a declaration at the top of the function, before every label.
  void declareFirst(const std::string& text);

  /// Starts a compound statement. The header may be empty.
  void open(const std::string& header);
  /// Starts a block that is not a statement of its own, such as a `case`.
  void openPart(const std::string& header);
  /// Ends a block and starts its sibling, such as an `else`.
  void reopen(const std::string& header);
  void close(const std::string& trailer = "");

  /// Lets later jumps come back to this point, until its block closes.
  void markReturnPoint();
  std::string labelBehind(Random& random);
  /// A label that is yet to be placed, outside the innermost block.
  std::string labelAhead(Random& random);
  /// Places the label that the innermost block owes, if any.
  void placeLabel();

  unsigned statementCount() const { return statements; }
  std::string text() const;
  std::string oneLine() const;

private:
  struct Line {
    size_t depth;
    std::string text; ///< Empty at a return point that has no label.
  };
  struct Block {
    size_t returnPointsOutside;
    std::string owedLabel;
  };

  void add(std::string text);
  void leaveBlock();

  unsigned indent;
  std::string labelSuffix;
  std::vector<Line> lines;
  std::vector<Block> blocks;
  std::vector<size_t> returnPoints;
  unsigned statements = 0;
  unsigned labels = 0;
};

} // namespace unwindle::random
