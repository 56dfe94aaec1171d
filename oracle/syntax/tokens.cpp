#include "oracle/syntax/tokens.h"

#include "oracle/frontend/clang.h"

namespace unwindle::syntax {

Lexed::Lexed(std::string given) : text(std::move(given)) {
  static const clang::LangOptions language = [] {
    clang::LangOptions options;
    options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus14 = options.CPlusPlus20 = true;
    options.LineComment = options.RawStringLiterals = true;
    return options;
  }();
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);
  bool inDirective = false;
  bool startsLine = false;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    size_t end = lexer.getCurrentBufferOffset();
    Range range{end - token.getLength(), end};
    startsLine |= token.isAtStartOfLine();
    if (token.is(clang::tok::comment)) {
      comments.push_back(range);
      continue;
    }
    if (std::exchange(startsLine, false)) {
      inDirective = token.is(clang::tok::hash);
      if (inDirective)
        directives.push_back(range);
    }
    if (inDirective)
      directives.back().end = range.end;
    else
      tokens.push_back(range);
  }
}

std::vector<Range> Lexed::wordsOf(Range directive) const {
  std::vector<Range> words = Lexed(std::string(at({++directive.begin, directive.end}))).tokens;
  words.resize(std::max<size_t>(words.size(), 1));
  for (Range& word : words)
    word = {directive.begin + word.begin, directive.begin + word.end};
  return words;
}

bool mentionsMain(const std::string& text) {
  Lexed lexed(text);
  for (std::string_view before;
       auto [name, next] :
       llvm::zip(lexed.tokens, llvm::drop_begin(lexed.tokens, lexed.tokens.empty() ? 0 : 1)))
    if (!llvm::is_contained({"::", ".", "->"}, std::exchange(before, lexed.at(name))) &&
        before == "main" && lexed.at(next) == "(")
      return true;
  return false;
}

} // namespace unwindle::syntax
