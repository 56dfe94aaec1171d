// Turns templates and aliases into the plain declarations that the other reducers work best on.

#include "harness/triage/reduce/reducers.h"

#include <llvm/ADT/StringRef.h>

namespace unwindle::triage {

using namespace syntax;

namespace {

/// The text in angle brackets right after a token, if there is any.
std::optional<Range> argumentsAfter(const Draft& draft, size_t token) {
  int depth = 0;
  for (size_t next = token + 1; next < draft.tokens.size(); ++next) {
    std::string_view text = draft.at(draft.tokens[next]);
    depth += text == "<" ? 1 : text == ">" ? -1 : text == ">>" ? -2 : 0;
    if (depth <= 0)
      return next == token + 1
                 ? std::nullopt
                 : std::optional<Range>({draft.tokens[token].end, draft.tokens[next].end});
  }
  return std::nullopt;
}

/// The items between the angle brackets.
llvm::SmallVector<llvm::StringRef> itemsOf(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> items;
  list.trim().drop_front().drop_back().split(items, ',');
  return items;
}

/// The type of the first argument in the first call of a function template.
std::optional<std::string> deducedFor(const Draft& draft, const Node& whole) {
  if (whole.calls.empty() || whole.calls[0].arguments.empty())
    return std::nullopt;
  auto argument = std::ranges::find(draft.nodes, whole.calls[0].arguments[0], &Node::range);
  return argument == draft.nodes.end() ? std::nullopt : std::optional(argument->type);
}

/// Its parameters become the arguments of its first use.
Edit withoutTemplate(const Draft& draft, const Node& whole) {
  Edit edit;
  std::vector<Range> lists;
  for (auto [index, token] : llvm::enumerate(draft.tokens)) {
    bool isHeader = token.begin == whole.range.begin;
    if (isHeader || draft.at(token) == whole.name)
      if (std::optional<Range> arguments = argumentsAfter(draft, index)) {
        edit.changes.push_back({{isHeader ? token.begin : token.end, arguments->end}, " "});
        lists.push_back(*arguments);
      }
  }
  if (lists.empty())
    return edit;
  std::string arguments = lists.size() > 1 ? std::string(draft.at(lists[1]))
                                           : "<" + deducedFor(draft, whole).value_or("int") + ">";
  // What is used only through the parameters must stay.
  edit.needed = draft.children(0, Kind::Class);
  edit.sparesMembers = true;
  for (auto [parameter, argument] : llvm::zip(itemsOf(draft.at(lists[0])), itemsOf(arguments)))
    for (Range token : draft.tokens)
      if (whole.range.contains(token) &&
          llvm::StringRef(draft.at(token)) == parameter.rtrim().rsplit(' ').second &&
          llvm::none_of(lists, [&](Range list) { return list.contains(token); }))
        edit.changes.push_back({token, argument.str()});
  return edit;
}

Edit withoutAlias(const Draft& draft, NodeId id) {
  const Node& alias = draft[id];
  std::string meaning = llvm::StringRef(draft.at(alias.range)).split('=').second.trim(" ;").str();
  Edit edit{{removalOf(draft, id)}};
  llvm::append_range(edit.needed, draft.ids());
  for (Range token : draft.tokens)
    if (draft.at(token) == alias.name && !alias.range.contains(token))
      edit.changes.push_back({token, meaning});
  return edit;
}

} // namespace

void dropTemplates(const Draft& draft, Edits& edits) {
  for (NodeId id : draft[0].children) {
    if (draft[id].kind != Kind::OtherDeclaration || draft[id].name.empty())
      continue;
    if (draft[id].isTemplate)
      edits.push_back(withoutTemplate(draft, draft[id]));
    else if (draft.at(draft[id].range).starts_with("using"))
      edits.push_back(withoutAlias(draft, id));
  }
}

} // namespace unwindle::triage
