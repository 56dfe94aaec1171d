#include "oracle/syntax/tokens.h"

#include "oracle/frontend/clang.h"

namespace unwindle::syntax {

static clang::Lexer lexerOf(const std::string& text) {
  static const clang::LangOptions language = [] {
    clang::LangOptions options;
    options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus14 = true;
    options.LineComment = options.RawStringLiterals = true;
    return options;
  }();
  return {{}, language, text.data(), text.data(), text.data() + text.size()};
}

bool mentionsMain(const std::string& text) {
  clang::Lexer lexer = lexerOf(text);
  clang::Token token;
  token.startToken();
  for (bool isAfterName = false; token.isNot(clang::tok::eof);) {
    bool isQualified = token.isOneOf(clang::tok::coloncolon, clang::tok::period, clang::tok::arrow);
    lexer.LexFromRawLexer(token);
    if (isAfterName && token.is(clang::tok::l_paren))
      return true;
    isAfterName =
        !isQualified && token.is(clang::tok::raw_identifier) && token.getRawIdentifier() == "main";
  }
  return false;
}

std::vector<Condition> conditionsOf(const std::string& text) {
  clang::Lexer lexer = lexerOf(text);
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
