// Guesses from the failing path. One of them usually removes most of a case at once.

#include "harness/triage/reduce/reducers.h"

#include <set>

namespace unwindle::triage {

using namespace syntax;

namespace {

/// Adds the declarations that nothing names. Those that lose their uses go by themselves.
void addUnused(const Draft& draft, Edit& edit) {
  for (NodeId id : draft[0].children)
    if (const Node& node = draft[id]; !isUsedElsewhere(node) && !node.isEntry &&
                                      !node.isUsedImplicitly && !node.name.empty() &&
                                      node.kind != Kind::Variable)
      edit.unwanted.push_back(id);
}

using Words = std::set<std::string_view>;

/// Whether a declaration of the file gives one of the words its meaning. One with no name, such as
/// an operator, is taken to.
bool declaresAny(const Draft& draft, NodeId id, const Words& words) {
  const Node& node = draft[id];
  // A type parameter may have the name of a class, and means nothing outside its template.
  if (node.isTemplate && !node.children.empty())
    return words.contains(node.name) || declaresAny(draft, node.children.back(), words);
  if (node.kind == Kind::OtherDeclaration && !node.children.empty())
    return words.contains(node.name) || llvm::any_of(node.children, [&](NodeId inner) {
             return draft[inner].kind < Kind::Block && declaresAny(draft, inner, words);
           });
  return node.name.empty() || words.contains(node.name);
}

/// Goes by spelling alone, so it works where the tree has missed a use.
Edit keepOnlyWhatIsMentioned(const Draft& draft, std::span<const size_t> places) {
  std::vector<NodeId> rest = draft[0].children;
  Words words;
  for (size_t before = 0; std::exchange(before, rest.size()) != rest.size();)
    std::erase_if(rest, [&](NodeId id) {
      Range range = draft[id].range;
      if (!draft.holds(id, places) && !declaresAny(draft, id, words))
        return false;
      for (auto token = std::ranges::lower_bound(draft.tokens, range.begin, {}, &Range::begin);
           token != draft.tokens.end() && range.contains(*token); ++token)
        words.insert(draft.at(*token));
      return true;
    });
  Edit edit;
  Words declarations;
  for (NodeId id : draft[0].children)
    if (llvm::is_contained(rest, id) || !declarations.insert(draft.at(draft[id].range)).second)
      edit.changes.push_back(removalOf(draft, id));
  return edit;
}

bool has(const Draft& draft, NodeId id, std::initializer_list<Kind> kinds) {
  return llvm::any_of(llvm::seq(id, draft[id].last + 1),
                      [&](NodeId inner) { return llvm::is_contained(kinds, draft[inner].kind); });
}

/// Drops each statement of a block that `isWanted` refuses, at any depth.
Edit keepOnly(const Draft& draft, llvm::function_ref<bool(NodeId)> isWanted) {
  Edit edit;
  for (NodeId id : draft.ids())
    if (draft[draft[id].parent].kind == Kind::Block && draft[id].kind != Kind::Case &&
        !isWanted(id))
      edit.unwanted.push_back(id);
  return edit;
}

/// The landmarks, and the uses of each function that has one.
std::vector<size_t> waysToLandmarks(const Draft& draft) {
  std::vector<size_t> places = draft.landmarks;
  for (NodeId id : draft.ids())
    if (draft[id].kind == Kind::Function && draft.holds(id, places))
      llvm::append_range(places, draft[id].uses);
  return places;
}

} // namespace

void isolateEntry(const Draft& draft, Edits& edits) {
  Edit& edit = edits.emplace_back();
  for (NodeId id : draft.ids())
    if (draft[id].isEntry && draft.entry < draft.text.size() &&
        !draft[id].range.contains(draft.entry))
      edit.unwanted.push_back(id);
  addUnused(draft, edit);
  for (Range comment : draft.comments)
    if (!draft.at(comment).starts_with("// flags:"))
      edit.changes.push_back({comment, " "});
  // Nothing else gains as much, so it must not fail over a member or a trait that only seems
  // unused.
  Edit careful = edit;
  careful.sparesMembers = true;
  std::erase_if(careful.unwanted, [&](NodeId id) { return draft[id].isTrait; });
  edits.push_back(std::move(careful));
  std::vector<size_t> places{draft.entry};
  edits.push_back(keepOnlyWhatIsMentioned(draft, places));
  // A compiler may fail in a declaration that the entry does not use.
  llvm::append_range(places, draft.landmarks);
  Edit& wider = edits.emplace_back(keepOnlyWhatIsMentioned(draft, places));
  llvm::append_range(wider.needed, draft.ids());
}

void keepOnlyLandmarks(const Draft& draft, Edits& edits) {
  if (draft.landmarks.empty())
    return;
  // A function that has a result must still end with its return.
  auto isLastReturn = [&](NodeId id) {
    const Node& block = draft[draft[id].parent];
    return draft[id].kind == Kind::Return && block.children.back() == id &&
           draft[block.parent].kind == Kind::Function;
  };
  for (const std::vector<size_t>& places : {draft.landmarks, waysToLandmarks(draft)}) {
    auto isKey = [&](NodeId id) { return draft.holds(id, places) || isLastReturn(id); };
    edits.push_back(keepOnly(draft, isKey));
    edits.push_back(keepOnly(draft, [&](NodeId id) {
      return isKey(id) || has(draft, id, {Kind::Return, Kind::Goto, Kind::Label});
    }));
  }
}

void dropWhatDidNotRun(const Draft& draft, Edits& edits) {
  if (draft.callsMade.empty())
    return;
  auto mayHaveRun = [&](NodeId id) {
    return draft.holds(id, draft.callsMade) || !has(draft, id, {Kind::Call, Kind::Variable});
  };
  edits.push_back(
      keepOnly(draft, [&](NodeId id) { return mayHaveRun(id) || draft[id].kind == Kind::Return; }));
  edits.push_back(
      keepOnly(draft, [&](NodeId id) { return mayHaveRun(id) || has(draft, id, {Kind::Return}); }));
}

} // namespace unwindle::triage
