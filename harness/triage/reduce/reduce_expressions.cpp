#include "harness/triage/reduce/reducers.h"

#include <llvm/Support/Regex.h>

namespace unwindle::triage {

using namespace syntax;

namespace {

bool isScalar(const Node& node) { return node.sort == Sort::Bool || node.sort == Sort::Number; }

bool hasEffect(const Node& node) {
  return isExpression(node.kind) && node.kind != Kind::List &&
         (node.kind != Kind::OtherExpression || node.sort == Sort::Void);
}

/// A statement as one of the expressions that are directly in it.
void extractExpressions(const Draft& draft, NodeId id, Edits& edits) {
  for (NodeId inner = id + 1; inner <= draft[id].last; ++inner) {
    const Node& node = draft[inner];
    if (isStatement(node.kind)) {
      inner = node.last;
    } else if (hasEffect(node)) {
      edits.push_back(hoisting(draft[id].range, node.range));
      edits.back().changes.back().text = ";";
    }
  }
}

/// An object is often there only for what its arguments do, or an argument for its temporaries.
void sequenceBefore(const Draft& draft, const Node& whole, const Node& part, Edits& edits) {
  for (Edit& value : draft.simplestValues(whole, {&whole.range, 1})) {
    Edit edit = hoisting(whole.range, part.range);
    edit.changes.front().text = "(";
    edit.changes.back().text = ", " + value.changes[0].text + ")";
    edit.needed = value.needed;
    edits.push_back(std::move(edit));
    return;
  }
}

} // namespace

void simplifyExpressions(const Draft& draft, Edits& edits) {
  for (NodeId id : draft.ids()) {
    const Node& node = draft[id];
    if (isStatement(node.kind) && node.kind != Kind::Block && node.kind != Kind::Handler)
      extractExpressions(draft, id, edits);
    // Directly in a function, it is the operand of noexcept.
    if (!isExpression(node.kind) || draft[node.parent].kind == Kind::Function)
      continue;
    // A loop on a constant never ends, or never begins.
    if (draft[node.parent].kind != Kind::Loop)
      llvm::append_range(edits, draft.simplestValues(node, {&node.range, 1}));
    for (NodeId inner : draft.descendants(id)) {
      const Node& part = draft[inner];
      if (!isExpression(part.kind))
        continue;
      bool isDirect = part.parent == id && part.sort != Sort::Other;
      if (part.type == node.type || (isScalar(part) && isScalar(node)) || isDirect)
        edits.push_back(hoisting(node.range, part.range));
      if (hasEffect(part) && part.type != node.type && draft.holds(inner, draft.landmarks))
        sequenceBefore(draft, node, part, edits);
    }
    if (node.kind == Kind::List)
      for (size_t index : llvm::seq(node.children.size()))
        edits.push_back({{removalOfItem(draft.rangesOf(node.children), index)}});
  }
}

// A lambda, a new-expression or a conditional is often needed only for a temporary inside it. Left
// there, it would give its name to the signature.
void plainTemporaries(const Draft& draft, Edits& edits) {
  constexpr size_t largestCase = 1500;
  if (draft.text.size() > largestCase)
    return;
  for (NodeId id : draft.ids()) {
    const Node& node = draft[id];
    bool isCalledLambda = isExpression(node.kind) && draft.at(node.range).starts_with('[');
    if (!isCalledLambda &&
        !llvm::is_contained({Kind::Lambda, Kind::New, Kind::Conditional}, node.kind))
      continue;
    Edits results = draft.simplestValues(node, {&node.range, 1});
    for (NodeId type : draft.children(0, Kind::Class))
      for (Edit& edit : draft.simplestValues({.sort = Sort::Class, .type = draft[type].type},
                                             {&node.range, 1})) {
        edits.push_back(edit);
        if (results.empty())
          continue;
        edit.changes[0].text = "(" + edit.changes[0].text + ", " + results[0].changes[0].text + ")";
        llvm::append_range(edit.needed, results[0].needed);
        edits.push_back(std::move(edit));
      }
  }
}

// A fault in the initialiser of a new-expression seldom needs the allocation.
void dropAllocations(const Draft& draft, Edits& edits) {
  static const llvm::Regex allocation(R"(^(::)?new *(\([^()]*\))?)");
  for (const Node& node : draft.nodes)
    if (llvm::SmallVector<llvm::StringRef> head;
        node.kind == Kind::New && allocation.match(draft.at(node.range), &head))
      edits.push_back({{{{node.range.begin, node.range.begin + head[0].size()}}}});
}

void replaceVariables(const Draft& draft, Edits& edits) {
  for (NodeId id : draft.ids()) {
    const Node& node = draft[id];
    if (node.kind != Kind::Variable || node.uses.empty() || node.name.empty())
      continue;
    std::vector<Range> places = mentionsOf(node);
    for (Edit& edit : draft.simplestValues(node, places)) {
      if (draft[node.parent].kind == Kind::OtherStatement)
        edit.unwanted.push_back(node.parent);
      edits.push_back(std::move(edit));
    }
  }
}

} // namespace unwindle::triage
