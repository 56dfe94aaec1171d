#pragma once

// Each reducer proposes edits of one kind, the boldest first. None has to be right: the oracle and
// the compiler decide. shrink.cpp lists them in the order in which they are tried.

#include "harness/triage/reduce/edit.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace unwindle::triage {

/// What is known of the failing path.
struct Hints {
  core::Location entry = {};
  std::vector<core::Location> landmarks = {};
  std::vector<core::Location> callsMade = {};
};

using Edits = std::vector<Edit>;

/// A case as the reducers see it.
struct Draft : syntax::Tree {
  Draft(Tree tree, const Hints& hints);

  const syntax::Node& operator[](syntax::NodeId id) const { return nodes[id]; }
  auto ids() const { return llvm::seq<syntax::NodeId>(1, nodes.size()); }
  auto descendants(syntax::NodeId id) const {
    return llvm::seq<syntax::NodeId>(id + 1, nodes[id].last + 1);
  }
  std::vector<syntax::NodeId> children(syntax::NodeId id, syntax::Kind kind) const;
  std::vector<syntax::Range> rangesOf(std::span<const syntax::NodeId> list) const;
  bool holds(syntax::NodeId id, std::span<const size_t> offsets) const;
  /// A function's block, or its try block.
  std::optional<syntax::NodeId> bodyOf(syntax::NodeId function) const;
  /// The last token that ends at or before the offset.
  syntax::Range tokenBefore(size_t offset) const;
  /// The least expressions of the node's type.
  Edits simplestValues(const syntax::Node& node, std::span<const syntax::Range> places) const;

  size_t entry;
  std::vector<size_t> landmarks;
  std::vector<size_t> callsMade;
};

using Reducer = void (*)(const Draft&, Edits&);

/// Where the name of a declaration is used.
std::vector<syntax::Range> mentionsOf(const syntax::Node& node);

// reduce_path.cpp
void isolateEntry(const Draft& draft, Edits& edits);
void keepOnlyLandmarks(const Draft& draft, Edits& edits);
void dropWhatDidNotRun(const Draft& draft, Edits& edits);
// reduce_statements.cpp
void dropStatements(const Draft& draft, Edits& edits);
void flattenScopes(const Draft& draft, Edits& edits);
void simplifyHandlers(const Draft& draft, Edits& edits);
// reduce_expressions.cpp
void simplifyExpressions(const Draft& draft, Edits& edits);
void plainTemporaries(const Draft& draft, Edits& edits);
void dropAllocations(const Draft& draft, Edits& edits);
void replaceVariables(const Draft& draft, Edits& edits);
// reduce_functions.cpp
void dropBodies(const Draft& draft, Edits& edits);
void promoteCallees(const Draft& draft, Edits& edits);
void dropParameters(const Draft& draft, Edits& edits);
void dropResults(const Draft& draft, Edits& edits);
// reduce_coroutines.cpp
void dropSuspensions(const Draft& draft, Edits& edits);
void replaceTasks(const Draft& draft, Edits& edits);
void simplifyPromises(const Draft& draft, Edits& edits);
// reduce_declarations.cpp
void dropUnusedMembers(const Draft& draft, Edits& edits);
void dropDeclarations(const Draft& draft, Edits& edits);
void dropElements(const Draft& draft, Edits& edits);
void mergeClasses(const Draft& draft, Edits& edits);
void dropWords(const Draft& draft, Edits& edits);
// reduce_templates.cpp
void dropTemplates(const Draft& draft, Edits& edits);
// rename.cpp
Edit renameAll(const Draft& draft);

} // namespace unwindle::triage
