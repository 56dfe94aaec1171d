#include "harness/triage/reduce/reducers.h"

#include <llvm/ADT/StringRef.h>

namespace unwindle::triage {

using namespace syntax;

namespace {

/// The word that keeps a function from being an entry, if it starts with one.
std::optional<Change> removalOfLinkage(const Draft& draft, const Node& function) {
  for (std::string_view word : {"static ", "inline "})
    if (draft[function.parent].kind != Kind::Class && draft.at(function.range).starts_with(word))
      return Change{{function.range.begin, function.range.begin + word.size()}};
  return std::nullopt;
}

Edit withoutParameters(const Draft& draft, NodeId id, size_t first, size_t end) {
  Edit edit;
  auto cut = [&](std::span<const Range> items, Range parentheses) {
    size_t last = std::min(end, items.size());
    if (first >= last)
      return;
    if (first != 0)
      edit.changes.push_back({{items[first - 1].end, items[last - 1].end}});
    else if (last != items.size())
      edit.changes.push_back({{items[0].begin, items[last].begin}});
    else
      edit.changes.push_back(
          {parentheses.empty() ? Range{items[0].begin, items.back().end} : parentheses});
  };
  cut(draft.rangesOf(draft.children(id, Kind::Parameter)), {});
  for (const Call& call : draft[id].calls)
    if (llvm::none_of(call.arguments, std::mem_fn(&Range::empty)))
      cut(call.arguments, call.parentheses);
  return edit;
}

} // namespace

void dropBodies(const Draft& draft, Edits& edits) {
  Edit all;
  Edits each;
  for (NodeId id : draft.ids()) {
    std::optional<NodeId> body = draft.bodyOf(id);
    if (!body || draft[id].range.contains(draft.entry))
      continue;
    Range tail = draft[*body].range;
    if (std::vector<Range> initializers =
            draft.rangesOf(draft.children(id, Kind::MemberInitializer));
        !initializers.empty())
      tail.begin = std::min(tail.begin, draft.tokenBefore(initializers[0].begin).begin);
    Edit& edit = each.emplace_back(Edit{{{tail, ";"}}});
    if (std::optional<Change> linkage = removalOfLinkage(draft, draft[id]))
      edit.changes.push_back(*linkage);
    if (!draft.holds(id, draft.landmarks))
      merge(all, edit);
  }
  edits.push_back(std::move(all));
  llvm::append_range(edits, each);
}

/// Gives the entry the result and body of a lambda.
static void promoteLambda(const Draft& draft, NodeId id, const Node& entry, Edits& edits) {
  for (NodeId body : draft.children(id, Kind::Block)) {
    llvm::StringRef head = draft.at({draft[id].range.begin, draft[body].range.begin});
    llvm::StringRef result = head.rsplit(')').second.split("->").second;
    Edit edit{{{entry.range, (result.empty() ? "void" : result).str() + " " + entry.name + "() "}}};
    edit.changes[0].text += draft.at(draft[body].range);
    llvm::append_range(edit.needed, draft.ids());
    edits.push_back(std::move(edit));
  }
}

void promoteCallees(const Draft& draft, Edits& edits) {
  auto entry = llvm::find_if(draft.nodes, [&](const Node& node) {
    return node.isEntry && node.range.contains(draft.entry);
  });
  if (entry == draft.nodes.end())
    return;
  for (NodeId id : draft.ids()) {
    if (draft[id].kind == Kind::Lambda)
      promoteLambda(draft, id, *entry, edits);
    std::optional<NodeId> body = draft.bodyOf(id);
    if (!body || draft[id].isEntry)
      continue;
    if (std::optional<Change> linkage = removalOfLinkage(draft, draft[id])) {
      edits.push_back({.changes = {*linkage, {entry->range}}, .needed = {id}});
      continue;
    }
    // A member cannot be made an entry where it stands, but its body can move.
    Edit edit{{{entry->range, "void " + entry->name + "() "}}};
    edit.changes[0].text += draft.at(draft[*body].range);
    for (NodeId used : draft.ids())
      if (draft.holds(*body, draft[used].uses) && !draft[*body].range.contains(draft[used].range))
        edit.needed.push_back(used);
    edits.push_back(std::move(edit));
  }
}

void dropParameters(const Draft& draft, Edits& edits) {
  for (NodeId id : draft.ids()) {
    if (draft[id].kind != Kind::Function)
      continue;
    std::vector<NodeId> parameters = draft.children(id, Kind::Parameter);
    auto isUnused = [&](NodeId parameter) { return draft[parameter].uses.empty(); };
    if (parameters.size() > 1 && llvm::all_of(parameters, isUnused))
      edits.push_back(withoutParameters(draft, id, 0, parameters.size()));
    for (auto [index, parameter] : llvm::enumerate(parameters)) {
      const Node& node = draft[parameter];
      Edit edit = withoutParameters(draft, id, index, index + 1);
      std::vector<Range> places = mentionsOf(node);
      if (Edits values = draft.simplestValues(node, places); !places.empty() && !values.empty())
        merge(edit, values[0]);
      edits.push_back(std::move(edit));
    }
  }
}

void dropResults(const Draft& draft, Edits& edits) {
  for (NodeId id : draft.ids()) {
    const Node& function = draft[id];
    if (function.resultType.empty() || function.sort == Sort::Void || function.name == "main")
      continue;
    Edit edit{{{function.resultType, "void "}}};
    for (NodeId inner : draft.descendants(id))
      if (const Node& node = draft[inner]; node.kind == Kind::Return)
        edit.changes.push_back({node.range, "return;"});
    if (std::optional<NodeId> body = draft.bodyOf(id);
        body && draft[*body].kind == Kind::Block && !draft[*body].children.empty() &&
        draft[draft[*body].children.back()].range == edit.changes.back().range)
      edit.changes.back().text.clear();
    edits.push_back(std::move(edit));
  }
}

} // namespace unwindle::triage
