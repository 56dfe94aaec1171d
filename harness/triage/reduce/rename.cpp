#include "harness/triage/reduce/reducers.h"

#include <map>
#include <set>

namespace unwindle::triage {

using namespace syntax;

namespace {

std::string_view alphabetFor(const Node& node) {
  switch (node.kind) {
  case Kind::Class: return "ABCDE";
  case Kind::Function: return node.isEntry ? "f" : "ghk";
  case Kind::Field: return "mn";
  case Kind::Parameter: return "pq";
  case Kind::Variable: return "abcde";
  case Kind::Label: return "L";
  default: return "";
  }
}

} // namespace

Edit renameAll(const Draft& draft) {
  std::set<std::string, std::less<>> taken;
  for (Range token : draft.tokens)
    taken.emplace(draft.at(token));
  // Names are replaced wherever they stand, so one that is fixed anywhere stays everywhere.
  std::set<std::string_view> fixed;
  for (const Node& node : draft.nodes)
    if (node.hasFixedName && !node.isConstructor)
      fixed.insert(node.name);
  std::vector<const Node*> renamed;
  for (const Node& node : draft.nodes)
    if (!node.name.empty() && !fixed.contains(node.name) && !alphabetFor(node).empty()) {
      renamed.push_back(&node);
      taken.erase(node.name);
    }

  std::map<std::string, std::string, std::less<>> names;
  for (const Node* node : renamed)
    for (size_t count = 0; !names.contains(node->name); ++count) {
      std::string_view alphabet = alphabetFor(*node);
      size_t round = count / alphabet.size();
      std::string name =
          alphabet[count % alphabet.size()] + (round == 0 ? "" : std::to_string(round + 1));
      if (taken.insert(name).second)
        names[node->name] = name;
    }
  Edit edit;
  for (Range token : draft.tokens)
    if (auto name = names.find(draft.at(token)); name != names.end())
      edit.changes.push_back({token, name->second});
  llvm::append_range(edit.needed, draft.ids());
  return edit;
}

} // namespace unwindle::triage
