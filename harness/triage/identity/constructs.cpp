#include "harness/triage/identity/constructs.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::triage {

using namespace syntax;

namespace {

std::string_view constructOf(const Node& node) {
  switch (node.kind) {
  case Kind::Conditional: return "conditional";
  case Kind::Goto: return "goto";
  case Kind::Lambda: return "lambda";
  case Kind::Label: return node.uses.empty() ? "label" : "";
  case Kind::List: return node.children.empty() || node.sort != Sort::Class ? "" : "aggregate";
  case Kind::Loop: return "loop";
  case Kind::New: return "new";
  case Kind::Switch: return "switch";
  case Kind::Try: return "try";
  case Kind::Field:
    if (!node.children.empty() && node.sort == Sort::Class)
      return "default-member";
    [[fallthrough]];
  case Kind::Variable:
    // An array of bytes is only room for a placement new.
    return node.sort == Sort::Array && !node.type.starts_with("unsigned char[") ? "array" : "";
  default: return "";
  }
}

std::string_view constructOf(std::string_view token) {
  if (token == ".*" || token == "->*")
    return "member-pointer";
  if (token == "co_await" || token == "co_yield" || token == "co_return")
    return "coroutine";
  if (token == "destroying_delete_t")
    return "destroying-delete";
  if (token == "initializer_list")
    return "initializer-list";
  if (token == "static_cast")
    return "cast";
  if (token == "consteval")
    return "consteval";
  return token == "template" ? "template" : "";
}

/// Any other comma is only the shortest way to write a temporary.
bool isAggregateAfterComma(const Tree& tree, const Node& node) {
  if (node.kind != Kind::OtherExpression || node.children.size() != 2)
    return false;
  const Node& right = tree.nodes[node.children[1]];
  llvm::StringRef between = tree.at({tree.nodes[node.children[0]].range.end, right.range.begin});
  return between.trim() == "," && right.sort == Sort::Class && right.children.size() == 1 &&
         tree.nodes[right.children[0]].kind == Kind::List;
}

bool isConditionWithAwait(const Tree& tree, const Node& node) {
  const Node& holder = tree.nodes[node.parent];
  llvm::StringRef text = tree.at(node.range);
  if (!llvm::is_contained({Kind::If, Kind::Loop, Kind::Switch}, holder.kind) ||
      !(text.contains("co_await") || text.contains("co_yield")))
    return false;
  // What ends the head of a `for` is its increment or its range.
  if (tree.at(holder.range).starts_with("for") &&
      llvm::StringRef(tree.text).substr(node.range.end).ltrim().starts_with(")"))
    return false;
  // The declaration of a condition is a statement with no semicolon.
  return isExpression(node.kind) || (node.kind == Kind::OtherStatement && !text.ends_with(";"));
}

} // namespace

std::set<std::string_view> constructsIn(const Tree& tree) {
  std::set<std::string_view> constructs;
  for (const Node& node : tree.nodes) {
    constructs.insert(constructOf(node));
    if (node.hasComputedLength)
      constructs.insert("computed-length");
    if (isAggregateAfterComma(tree, node))
      constructs.insert("comma");
    if (isConditionWithAwait(tree, node))
      constructs.insert("condition-await");
  }
  std::string_view previous;
  for (Range range : tree.tokens) {
    std::string_view token = tree.at(range);
    constructs.insert(previous == "?" && token == ":" ? "elvis" : constructOf(token));
    previous = token;
  }
  constructs.erase("");
  return constructs;
}

std::set<std::string_view> operationsIn(const Tree& tree, bool onlyInEntries) {
  static constexpr std::array<std::string_view, 21> operations{"__builtin_alloca",
                                                               "?",
                                                               "&&",
                                                               "||",
                                                               "new",
                                                               "delete",
                                                               "throw",
                                                               "try",
                                                               "goto",
                                                               "for",
                                                               "while",
                                                               "if",
                                                               "switch",
                                                               "break",
                                                               "continue",
                                                               "static",
                                                               "co_await",
                                                               "co_yield",
                                                               "__try",
                                                               "__except",
                                                               "__finally"};
  std::set<std::string_view> found;
  for (Range token : tree.tokens)
    if (const auto* known = llvm::find(operations, tree.at(token));
        known != operations.end() &&
        (!onlyInEntries || llvm::any_of(tree.nodes, [&](const Node& node) {
          return node.isEntry && node.range.contains(token);
        })))
      found.insert(*known);
  return found;
}

} // namespace unwindle::triage
