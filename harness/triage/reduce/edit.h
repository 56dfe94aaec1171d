#pragma once

#include "oracle/syntax/rewrite.h"

#include <span>

namespace unwindle::triage {

using syntax::Change;

/// One way to make a case smaller.
struct Edit {
  std::vector<Change> changes = {};
  /// Removed too, but for those that declare something that is still used.
  std::vector<syntax::NodeId> unwanted = {};
  /// Declarations that the new text refers to.
  std::vector<syntax::NodeId> needed = {};
  /// It cannot be tried in one file with other candidates.
  bool isSolitary = false;
  /// Members that lose their last use stay. A class may mean something else without them.
  bool sparesMembers = false;
};

/// Takes the node out, and leaves an empty statement where the grammar needs one.
Change removalOf(const syntax::Tree& tree, syntax::NodeId id);
/// Puts a part of the text in the place of the whole.
Edit hoisting(syntax::Range whole, syntax::Range part);
/// Takes an item out of a list with commas.
Change removalOfItem(std::span<const syntax::Range> items, size_t index);

/// The same edit with nothing left in `unwanted`.
Edit resolve(const syntax::Tree& tree, Edit edit);
/// Adds a resolved edit to another, unless they touch the same text.
bool merge(Edit& into, const Edit& other);
/// The text after a resolved edit, less the declarations that lost their last use by it.
std::string apply(const syntax::Tree& tree, Edit edit);

bool isUsedElsewhere(const syntax::Node& node);
/// Whether it is a field that lists give a value to, without naming it.
bool isElement(const syntax::Tree& tree, syntax::NodeId id);

} // namespace unwindle::triage
