#pragma once

// A model of a bug edits a core program so that it may do what the bug makes it do. Each model sees
// the function as the oracle wrote it, and all their edits are made at once, so they compose.

#include "oracle/core/program.h"
#include "oracle/core/source_construct.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

namespace unwindle::known {

using Site = const core::Statement*;

template <class Node> const Node* as(Site site) { return std::get_if<Node>(&site->node); }
inline const core::Cleanup& cleanupAt(Site site) { return std::get<core::Cleanup>(site->node); }
inline bool isIn(Site site, core::SourceConstruct construct) {
  return site->provenance.isIn(construct);
}

/// Visits every statement at any depth.
void forEachIn(core::Block& block, llvm::function_ref<void(core::Statement&)> visit);

/// Answers questions about one function, and collects edits of it.
class Editor {
public:
  /// With `isCertain`, a bug shows wherever its trigger holds. If not, it may.
  Editor(const core::Program& program, const core::Function& function, bool isCertain);

  /// All statements, each before those inside it.
  llvm::ArrayRef<Site> all() const { return sites; }
  llvm::ArrayRef<Site> inside(Site site) const;
  /// Those that begin after the end of `first`, and before `last`.
  llvm::ArrayRef<Site> between(Site first, Site last) const;
  /// Those of `outer` that begin after the end of `site`.
  llvm::ArrayRef<Site> restOf(Site outer, Site site) const;
  std::vector<Site> cleanups(llvm::ArrayRef<core::Rule> rules) const;
  std::vector<Site> cleanupsOwnedBy(Site scope) const;
  std::vector<Site> cancelsOf(Site cleanup) const;

  Site parentOf(Site site) const { return places.at(site).parent; }
  bool precedes(Site first, Site second) const {
    return places.at(first).index < places.at(second).index;
  }
  Site ownerOf(Site cleanup) const { return scopes.at(cleanupAt(cleanup).owner); }
  /// The full-expression in which a cleanup is registered, if the cleanup outlasts it. Else null.
  Site initializerOf(Site cleanup) const;
  /// The scope that ends with the block which holds the statement. It is added if need be.
  Site blockAround(Site site);
  /// Whether it is a part of the body of some cleanup.
  bool isInCleanup(Site site) const;
  /// Whether the statement itself may throw.
  bool mayThrow(Site site) const;
  /// Whether it is a cleanup whose body may throw.
  bool mayThrowWhenRun(Site site) const;

  /// A register that is false when the function starts.
  core::Register newFlag();
  static core::Statement set(core::Register flag, bool value);
  static core::Statement when(core::Register flag, core::Block then);
  /// Where the bug shows. A model may be switched off, so all that it changes goes through here.
  core::Statement wrongly(core::Block body);
  core::Statement newCleanup(core::RunsOn runsOn, Site scope, core::Block body);
  /// The same, with identities of its own.
  core::Block copyOf(core::Block block);

  void before(Site site, core::Statement added) { edits[site].before.push_back(std::move(added)); }
  void after(Site site, core::Statement added) { edits[site].after.push_back(std::move(added)); }
  void atStartOf(Site scope, core::Statement added) {
    edits[scope].first.push_back(std::move(added));
  }
  /// It runs when control falls off the end of a scope, before the cleanups.
  void atEndOf(Site scope, core::Statement added) { edits[scope].last.push_back(std::move(added)); }
  /// The statement is passed over if the flag is set.
  void unless(core::Register flag, Site site) { edits[site].skipFlags.push_back(flag); }

  /// The scope's body wrongly becomes what `change` makes of it, once the other edits are in it.
  void rewrite(Site scope, core::Block (*change)(const core::Block&));
  /// A flag that is wrongly set for all of the statement, so that several edits act together.
  core::Register wrongThroughout(Site site);
  /// The statement is wrongly passed over. The flag says whether it was.
  core::Register skip(Site site);
  /// The cleanup is wrongly lost on these exits, while the flag is set if there is one.
  void lose(Site cleanup, core::RunsOn exits, std::optional<core::Register> flag = {});
  /// The `cancel` wrongly withdraws the cleanup from normal exits only.
  void keepForUnwinding(Site cleanup, Site cancel);
  /// A flag that is set while the cleanup is registered.
  core::Register isPending(Site cleanup);
  /// The storage that the scope owns lasts until the function ends, for cleanups that run late.
  void keepStorage(Site scope);
  /// Statements that register a pending cleanup anew, as the newest of `scope`.
  core::Block moved(Site cleanup, Site scope);
  /// Statements that run a pending cleanup now, and withdraw it.
  core::Block runNow(Site cleanup);

  /// Of the model whose edits come next.
  uint32_t model = 0;
  /// The models that have called `wrongly`.
  std::vector<uint32_t> modelsUsed;
  /// Makes the edits in a copy of the function.
  void applyTo(core::Function& copy);

  const core::Program& program;
  const core::Function& function;

private:
  struct Place {
    Site parent;
    size_t index;
    size_t end;
  };
  struct Edits {
    core::Block before;
    core::Block after;
    core::Block first;
    core::Block last;
    std::vector<core::Register> skipFlags;
    core::Block (*change)(const core::Block&) = nullptr;
    core::Register isChanged = {};
    std::optional<core::Register> isPending;
    bool isRemoved = false;
  };

  void index(const core::Block& block, Site parent);
  void apply(const core::Block& original, core::Block& copy);

  bool isCertain;
  std::vector<Site> sites;
  llvm::DenseMap<Site, Place> places;
  llvm::DenseMap<core::ScopeId, Site> scopes;
  llvm::DenseMap<Site, Edits> edits;
  std::map<const core::Block*, core::Statement> addedScopes;
  uint32_t flagCount = 0;
  uint32_t nextId = 0; ///< Above those of all scopes, cleanups and labels.
};

} // namespace unwindle::known
