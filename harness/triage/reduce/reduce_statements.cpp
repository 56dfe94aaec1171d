#include "harness/triage/reduce/reducers.h"

#include <llvm/ADT/ArrayRef.h>

namespace unwindle::triage {

using namespace syntax;

namespace {

Range inside(Range braces) { return {braces.begin + 1, braces.end - 1}; }

/// A `switch` as its body without the labels and the `break`s.
Edit unswitch(const Draft& draft, NodeId id) {
  Edit edit = hoisting(draft[id].range, draft[draft[id].children.back()].range);
  for (NodeId inner : draft.descendants(id)) {
    const Node& node = draft[inner];
    if (node.kind == Kind::Case && !node.children.empty())
      edit.changes.push_back({{node.range.begin, draft[node.children.back()].range.begin}});
    else if (node.kind == Kind::Jump)
      edit.changes.push_back(removalOf(draft, inner));
  }
  return edit;
}

/// A control statement as its parts, one after the other, with the variables that it declares.
Edit straighten(const Draft& draft, NodeId id) {
  const Node& node = draft[id];
  Edit edit;
  size_t done = node.range.begin;
  std::string between = "{";
  for (Range part : draft.rangesOf(node.children)) {
    if (part.begin < done)
      continue;
    edit.changes.push_back({{done, part.begin}, between});
    between = llvm::is_contained({';', '}'}, draft.text[part.end - 1]) ? " " : ";";
    done = part.end;
  }
  edit.changes.push_back({{done, node.range.end}, between + "}"});
  return edit;
}

} // namespace

void dropStatements(const Draft& draft, Edits& edits) {
  std::vector<std::vector<NodeId>> runs;
  for (NodeId id : draft.ids()) {
    const Node& node = draft[id];
    Kind holder = draft[node.parent].kind;
    if (node.kind == Kind::Block)
      for (size_t length = node.children.size(); length > 1; length /= 2)
        for (size_t first = 0; first + 1 < node.children.size(); first += length)
          runs.push_back(llvm::ArrayRef(node.children).drop_front(first).take_front(length).vec());
    if (isStatement(node.kind) && node.kind != Kind::Handler && isStatement(holder) &&
        holder != Kind::Try && holder != Kind::Handler)
      runs.push_back({id});
  }
  // The longest first, but those that the fault seems to need last.
  std::ranges::sort(runs, std::greater(), [&](const std::vector<NodeId>& run) {
    return std::tuple(
        llvm::none_of(run, [&](NodeId id) { return draft.holds(id, draft.landmarks); }),
        draft[run.back()].range.end - draft[run.front()].range.begin, run.front());
  });
  for (std::vector<NodeId>& run : runs)
    edits.push_back({.unwanted = std::move(run)});
}

void flattenScopes(const Draft& draft, Edits& edits) {
  for (NodeId id : draft.ids()) {
    const Node& node = draft[id];
    Kind holder = draft[node.parent].kind;
    if (!isStatement(node.kind) || node.kind == Kind::Handler || node.children.empty())
      continue;
    if (node.kind == Kind::Block) {
      if (holder == Kind::Block ||
          (node.children.size() == 1 && (holder == Kind::If || holder == Kind::Loop ||
                                         holder == Kind::Label || holder == Kind::Case)))
        edits.push_back(hoisting(node.range, inside(node.range)));
      continue;
    }
    // Going down more than one level at a time saves rounds on deep nests.
    for (NodeId inner : draft.descendants(id))
      if (const Node& part = draft[inner];
          isStatement(part.kind) && part.kind != Kind::Handler &&
          (part.parent == id || (draft[part.parent].kind == Kind::Handler) ||
           (part.kind == Kind::Block && draft.holds(inner, draft.landmarks))))
        edits.push_back(hoisting(node.range, part.range));
    if (node.kind == Kind::Switch)
      edits.push_back(unswitch(draft, id));
    if (node.kind == Kind::If || node.kind == Kind::Loop || node.kind == Kind::Switch)
      edits.push_back(straighten(draft, id));
    if (node.kind == Kind::Loop && draft.at(node.range).starts_with("while"))
      edits.push_back({{{{node.range.begin, node.range.begin + 5}, "if"}}});
    // The range of a `for` is bound to a reference.
    for (NodeId part : node.children)
      if (node.kind == Kind::Loop && draft.at(draft.tokenBefore(draft[part].range.begin)) == ":") {
        Edit& edit = edits.emplace_back(hoisting(node.range, draft[part].range));
        edit.changes.front().text = "auto&& r = (";
        edit.changes.back().text = ");";
      }
    Range last = draft[node.children.back()].range;
    if (Range word = draft.tokenBefore(last.begin); draft.at(word) == "else")
      edits.push_back({{{{word.begin, last.end}}}});
  }
}

void simplifyHandlers(const Draft& draft, Edits& edits) {
  for (NodeId id : draft.ids()) {
    const Node& node = draft[id];
    if (node.kind != Kind::Handler)
      continue;
    if (draft.children(node.parent, Kind::Handler).size() > 1)
      edits.push_back({{removalOf(draft, id)}});
    for (NodeId parameter : draft.children(id, Kind::Variable))
      edits.push_back({{{draft[parameter].range, "..."}}});
  }
}

} // namespace unwindle::triage
