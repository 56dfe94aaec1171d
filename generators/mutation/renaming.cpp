#include "generators/mutation/renaming.h"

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

bool isWordLetter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

size_t lengthOfLiteral(StringRef text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// A word, a comment, a literal, a header's name, or else one letter.
StringRef firstPiece(StringRef text) {
  if (text.starts_with("//") || text.starts_with("#include"))
    return text.split('\n').first;
  if (text.starts_with("/*"))
    return text.take_front(std::min(text.find("*/", 2), text.size()) + 2);
  if (text[0] == '"' || text[0] == '\'')
    return text.take_front(lengthOfLiteral(text));
  if (llvm::isDigit(text[0]))
    return text.take_while([](char letter) { return isWordLetter(letter) || letter == '\''; });
  if (isWordLetter(text[0]) || text[0] == '@')
    return text.take_front(1 + text.drop_front().take_while(isWordLetter).size());
  return text.take_front();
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
  std::string result;
  for (StringRef rest = text; !rest.empty();) {
    StringRef piece = firstPiece(rest);
    rest = rest.drop_front(piece.size());
    if (piece.starts_with("//") || piece.starts_with("/*"))
      result += ' ';
    else if (piece.consume_front("@") || !names.contains(std::string_view(piece)))
      result += piece;
    else
      result.append(piece).append(suffix);
  }
  return withoutBlankLines(result);
}

} // namespace unwindle::mutation
