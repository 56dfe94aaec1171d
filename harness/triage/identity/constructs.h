#pragma once

#include "oracle/syntax/tree.h"

#include <set>

namespace unwindle::triage {

/// The names of those that tell one cause from another when a reduced case still has them.
std::set<std::string_view> constructsIn(const syntax::Tree& tree);

/// The keywords and operators of control, in its entries alone or anywhere.
std::set<std::string_view> operationsIn(const syntax::Tree& tree, bool onlyInEntries);

} // namespace unwindle::triage
