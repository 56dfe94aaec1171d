#include "harness/triage/reduce/reducers.h"

#include <llvm/ADT/StringExtras.h>
#include <map>

namespace unwindle::triage {

using namespace syntax;

namespace {

/// Takes a base or a member initialiser out of the list that a colon starts.
Change removalFromColonList(const Draft& draft, NodeId id) {
  std::vector<Range> items = draft.rangesOf(draft.children(draft[id].parent, draft[id].kind));
  if (items.size() == 1)
    return {{draft.tokenBefore(items[0].begin).begin, items[0].end}, " "};
  return removalOfItem(items, llvm::find(items, draft[id].range) - items.begin());
}

/// The variables of one declaration all start at its type.
size_t startOfDeclarator(const Draft& draft, NodeId id) {
  size_t start = draft[id].range.begin;
  for (NodeId other : draft.children(draft[id].parent, Kind::Variable))
    if (other < id && draft[other].range.begin == draft[id].range.begin)
      start = draft[other].range.end + 1;
  return start;
}

} // namespace

void dropUnusedMembers(const Draft& draft, Edits& edits) {
  Edit edit;
  for (NodeId id : draft.ids())
    if (const Node& node = draft[id]; draft[node.parent].kind == Kind::Class &&
                                      node.kind != Kind::Base && !node.isUsedImplicitly &&
                                      !isElement(draft, id) && node.uses.empty())
      edit.unwanted.push_back(id);
  edits.push_back(std::move(edit));
}

void dropDeclarations(const Draft& draft, Edits& edits) {
  for (NodeId id : draft.ids()) {
    const Node& node = draft[id];
    Kind holder = draft[node.parent].kind;
    // What `extern "C"` or `template` introduces without braces goes only together with that.
    if (node.kind == Kind::Base || node.kind == Kind::MemberInitializer) {
      edits.push_back({{removalFromColonList(draft, id)}});
    } else if (holder == Kind::File || holder == Kind::Class ||
               (holder == Kind::OtherDeclaration && draft[node.parent].range.end > node.range.end &&
                node.kind != Kind::OtherDeclaration)) {
      // A special member that is in use may be replaced by the implicit one.
      edits.push_back(node.name.empty() ? Edit{{removalOf(draft, id)}} : Edit{.unwanted = {id}});
    }
    if (node.kind == Kind::Variable && node.uses.empty())
      if (Range comma = draft.tokenBefore(startOfDeclarator(draft, id)); draft.at(comma) == ",")
        edits.push_back({{{{comma.begin, node.range.end}}}});
    if (llvm::is_contained({Kind::Variable, Kind::Field, Kind::Parameter}, node.kind) &&
        !node.children.empty())
      if (Range sign = draft.tokenBefore(draft[node.children[0]].range.begin);
          draft.at(sign) == "=")
        edits.push_back({{{{sign.begin, draft[node.children.back()].range.end}}}});
  }
  // An #if can go only with its #endif.
  for (size_t length : {3, 2, 1})
    for (size_t first = 0; first + length <= draft.directives.size(); ++first) {
      Range all{draft.directives[first].begin, draft.directives[first + length - 1].end};
      edits.push_back({.changes = {{all}}, .isSolitary = true});
    }
  for (Range comment : draft.comments)
    edits.push_back({.changes = {{comment}}, .isSolitary = true});
}

void dropElements(const Draft& draft, Edits& edits) {
  for (NodeId owner : draft.children(0, Kind::Class)) {
    std::vector<NodeId> elements = draft.children(owner, Kind::Base);
    llvm::append_range(elements, draft.children(owner, Kind::Field));
    for (auto [position, id] : llvm::enumerate(elements)) {
      Edit edit{
          {draft[id].kind == Kind::Base ? removalFromColonList(draft, id) : removalOf(draft, id)}};
      for (const Node& list : draft.nodes) {
        if (list.kind != Kind::List || list.type != draft[owner].type)
          continue;
        std::vector<Range> items = draft.rangesOf(list.children);
        for (auto [index, item] : llvm::enumerate(items))
          if (std::string_view text = draft.at(item);
              text.starts_with('.') ? text.starts_with("." + draft[id].name + " ")
                                    : index == position)
            edit.changes.push_back(removalOfItem(items, index));
      }
      if (isElement(draft, id) || edit.changes.size() > 1)
        edits.push_back(std::move(edit));
    }
  }
}

void mergeClasses(const Draft& draft, Edits& edits) {
  std::vector<NodeId> classes = draft.children(0, Kind::Class);
  for (NodeId gone : llvm::reverse(classes))
    for (NodeId kept : classes) {
      if (gone == kept || draft[gone].name.empty())
        continue;
      Edit edit{.changes = {removalOf(draft, gone)}};
      llvm::append_range(edit.needed, draft.descendants(kept));
      for (Range token : draft.tokens)
        if (draft.at(token) == draft[gone].name && !draft[gone].range.contains(token))
          edit.changes.push_back({token, draft[kept].name});
      edits.push_back(std::move(edit));
    }
}

void dropWords(const Draft& draft, Edits& edits) {
  static const std::map<std::string_view, std::string> plainer{
      {"explicit", ""}, {"noexcept", ""},  {"const", ""},    {"static", ""},     {"inline", ""},
      {"virtual", ""},  {"constexpr", ""}, {"volatile", ""}, {"mutable", ""},    {"override", ""},
      {"final", ""},    {"&", " "},        {"&&", " "},      {"unsigned", "int"}};
  std::map<std::string_view, Edit> everywhere;
  Edits each;
  for (auto [index, token] : llvm::enumerate(draft.tokens)) {
    if (draft.at(token) == "}" && draft.at(draft.tokenBefore(token.begin)) == ",")
      each.push_back({{{draft.tokenBefore(token.begin)}}});
    if (draft.text.compare(token.begin, 2, "[[") == 0)
      each.push_back(
          {{{{token.begin,
              std::min(draft.text.find("]]", token.begin), draft.text.size() - 2) + 2}}}});
    if (draft.text.compare(token.begin, 3, "{};") == 0)
      each.push_back({{{{token.begin, token.begin + 2}}}});
    // An array becomes one object.
    if (draft.at(token) == "[" && index + 2 < draft.tokens.size() &&
        llvm::isDigit(draft.at(draft.tokens[index + 1])[0]) &&
        draft.at(draft.tokens[index + 2]) == "]")
      each.push_back({{{{token.begin, draft.tokens[index + 2].end}}}});
    auto word = plainer.find(draft.at(token));
    if (word == plainer.end())
      continue;
    Change change{token, word->second};
    if (word->first == "noexcept" && index + 3 < draft.tokens.size() &&
        draft.at(draft.tokens[index + 1]) == "(")
      change.range.end = draft.tokens[index + 3].end;
    else
      everywhere[word->first].changes.push_back(change);
    each.push_back({{change}});
  }
  llvm::append_range(edits, llvm::make_second_range(everywhere));
  llvm::append_range(edits, each);
}

} // namespace unwindle::triage
