#pragma once

// What the tokens of a text tell, be it valid or not. Places are byte offsets.

#include <string>
#include <vector>

namespace unwindle::syntax {

struct Range {
  size_t begin = 0;
  size_t end = 0;

  bool empty() const { return begin == end; }
  bool contains(size_t offset) const { return begin <= offset && offset < end; }
  bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  bool operator==(const Range&) const = default;
};

/// A text, as Clang's lexer splits it.
struct Lexed {
  explicit Lexed(std::string text);
  std::string_view at(Range range) const {
    return std::string_view(text).substr(range.begin, range.end - range.begin);
  }
  /// The tokens of a directive, from its name on. There is always one.
  std::vector<Range> wordsOf(Range directive) const;
  bool isInclude(Range directive) const { return at(wordsOf(directive)[0]).starts_with("include"); }

  std::string text;
  std::vector<Range> tokens; ///< Without those of directives.
  std::vector<Range> comments;
  std::vector<Range> directives;
};

/// Whether it has a `main(` that is not qualified.
bool mentionsMain(const std::string& text);

} // namespace unwindle::syntax
