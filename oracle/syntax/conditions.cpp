#include "oracle/syntax/conditions.h"

#include "oracle/frontend/clang.h"

namespace unwindle::syntax {

std::vector<Condition> conditionsOf(const std::string& text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  clang::Token token;
  auto next = [&] {
    lexer.LexFromRawLexer(token);
    return token.isNot(clang::tok::eof) && !token.isAtStartOfLine();
  };

  std::vector<Condition> conditions;
  next();
  while (token.isNot(clang::tok::eof)) {
    bool isDirective = token.is(clang::tok::hash) && token.isAtStartOfLine();
    if (!next() || !isDirective || token.isNot(clang::tok::raw_identifier))
      continue;
    llvm::StringRef name = token.getRawIdentifier();
    if (!llvm::is_contained({"if", "ifdef", "ifndef", "elif", "elifdef", "elifndef"}, name))
      continue;
    Condition condition{static_cast<size_t>(name.data() - text.data()), 0, name.starts_with("el")};
    while (next())
      condition.end = lexer.getCurrentBufferOffset();
    if (condition.end >= condition.begin + name.size() + 2)
      conditions.push_back(condition);
  }
  return conditions;
}

} // namespace unwindle::syntax
