#pragma once

// What the tokens of a text tell, be it valid or not.

#include <string>
#include <vector>

namespace unwindle::syntax {

/// An `#if`, `#elif` or one of their relatives: the bytes from its name to its last token.
struct Condition {
  size_t begin;
  size_t end;
  bool isElif;
};

std::vector<Condition> conditionsOf(const std::string& text);

/// Whether it has a `main(` that is not qualified.
bool mentionsMain(const std::string& text);

} // namespace unwindle::syntax
