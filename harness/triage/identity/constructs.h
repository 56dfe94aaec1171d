#pragma once

#include "oracle/syntax/tree.h"

#include <set>

namespace unwindle::triage {

/// The names of those that tell one cause from another when a reduced case still has them.
std::set<std::string_view> constructsIn(const syntax::Tree& tree);

/// The keywords and operators in the bodies of its entries.
std::set<std::string_view> operationsIn(const syntax::Tree& tree);

} // namespace unwindle::triage
