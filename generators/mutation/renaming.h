#pragma once

// Many programs share one file, and so one compile, by each giving its own names a suffix.

#include "oracle/syntax/tree.h"

#include <set>

namespace unwindle::mutation {

using Names = std::set<std::string, std::less<>>;

/// What the file declares outside classes and functions, but for what belongs to the library.
Names namesOf(const syntax::Tree& tree);

/// Adds the suffix to each of the names, and drops comments and blank lines. A name after `@` is
/// one of the prelude's: it only loses that sign.
std::string renamed(std::string_view text, const Names& names, std::string_view suffix);

} // namespace unwindle::mutation
