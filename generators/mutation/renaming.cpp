#include "generators/mutation/renaming.h"
#include "oracle/syntax/rewrite.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::mutation {

using namespace syntax;
using llvm::StringRef;

namespace {

bool isOwnName(const Tree& tree, const Node& node) {
  StringRef text = tree.at(node.range);
  bool isBorrowed = text.starts_with("using ") && !text.contains('=');
  // The language looks these up by name. Their parameters' types keep them apart.
  bool isLookedUp = llvm::is_contained({"begin", "end", "get"}, StringRef(node.name));
  return !node.name.empty() && !isBorrowed && !isLookedUp &&
         (!node.hasFixedName || text.ends_with("}"));
}

void collectNames(const Tree& tree, const Node& holder, Names& names) {
  for (NodeId id : holder.children) {
    const Node& node = tree.nodes[id];
    if (node.name == "std")
      continue;
    if (isOwnName(tree, node))
      names.insert(node.name);
    if (node.kind == Kind::OtherDeclaration)
      collectNames(tree, node, names);
  }
}

std::string withoutBlankLines(StringRef text) {
  std::string lines;
  for (StringRef line : llvm::split(text, '\n'))
    if (!line.rtrim().empty())
      lines.append(line.rtrim()).push_back('\n');
  return lines;
}

} // namespace

Names namesOf(const Tree& tree) {
  Names names;
  collectNames(tree, tree.nodes[0], names);
  return names;
}

std::string renamed(std::string_view text, const Names& names, std::string_view suffix) {
  Lexed lexed{std::string(text)};
  std::vector<Range> words = lexed.tokens;
  for (Range directive : lexed.directives)
    if (!lexed.isInclude(directive))
      llvm::append_range(words, lexed.wordsOf(directive));
  std::vector<Change> changes;
  changes.reserve(changes.size() + lexed.comments.size());
  for (Range comment : lexed.comments)
    changes.push_back({comment, " "});
  for (bool isOfPrelude = false; Range word : words)
    if (std::exchange(isOfPrelude, lexed.at(word) == "@"))
      changes.push_back({{word.begin - 1, word.begin}});
    else if (names.contains(lexed.at(word)))
      changes.push_back({{word.end, word.end}, std::string(suffix)});
  return withoutBlankLines(withChanges(text, changes));
}

} // namespace unwindle::mutation
