#include "oracle/text/lexer.h"

#include "oracle/core/spelling.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::core::text {
namespace {

using Kind = Token::Kind;

constexpr std::pair<char, Kind> sigils[] = {{'@', Kind::Symbol},  {'%', Kind::Register},
                                            {'&', Kind::Slot},    {'$', Kind::Scope},
                                            {'!', Kind::Cleanup}, {'^', Kind::Label}};

class Lexer {
public:
  Lexer(std::string_view source, std::string_view fileName) : rest(source), fileName(fileName) {
    rest.consume_front("\xef\xbb\xbf");
    lineStart = rest.data();
  }

  std::vector<Token> readAll() {
    readVersion();
    std::vector<Token> tokens;
    for (skipBlanks(); !rest.empty(); skipBlanks()) {
      Location start = position();
      tokens.push_back(readToken());
      tokens.back().position = start;
    }
    tokens.push_back({.kind = Kind::EndOfLine, .position = position()});
    tokens.push_back({.kind = Kind::EndOfFile, .position = position()});
    return tokens;
  }

private:
  Location position() const { return {line, static_cast<uint32_t>(rest.data() - lineStart + 1)}; }

  [[noreturn]] void fail(std::string_view message) const { refuse(fileName, position(), message); }

  llvm::StringRef take(size_t count) {
    llvm::StringRef taken = rest.take_front(count);
    rest = rest.drop_front(taken.size());
    return taken;
  }

  llvm::StringRef takeWhile(bool (*belongs)(char)) { return take(rest.find_if_not(belongs)); }

  void skipBlanks() {
    rest = rest.ltrim(" \t\r");
    if (rest.starts_with("//"))
      take(rest.find('\n'));
  }

  bool acceptNewline() {
    if (!rest.consume_front("\n"))
      return false;
    ++line;
    lineStart = rest.data();
    return true;
  }

  /// Comes before any other token is read, because a newer format may have tokens that we lack.
  void readVersion() {
    do
      skipBlanks();
    while (acceptNewline());
    Location start = position();
    bool isCore = takeWhile(continuesWord) == "core";
    skipBlanks();
    llvm::StringRef digits = takeWhile(llvm::isDigit).ltrim('0');
    uint32_t version = 0;
    if (isCore && !digits.empty() && (digits.getAsInteger(10, version) || version > formatVersion))
      refuse(fileName, start,
             fmt::format("this file has format version {}, and this release reads up to version "
                         "{}: it needs a newer unwindle",
                         digits.take_front(20).str(), formatVersion));
    skipBlanks();
    if (version == 0 || !(rest.empty() || acceptNewline()))
      refuse(fileName, start,
             fmt::format("a core file must start with its format version, the line 'core {}'",
                         formatVersion));
  }

  Token readToken() {
    if (acceptNewline())
      return {Kind::EndOfLine};
    if (rest.consume_front("->"))
      return {Kind::Punctuation, "->"};
    char first = rest.front();
    if (llvm::StringRef("{}(),:=").contains(first))
      return {Kind::Punctuation, take(1).str()};
    if (llvm::isDigit(first) || first == '-' || first == '+')
      return {Kind::Number, readNumber()};
    if (startsWord(first))
      return withOrdinal({Kind::Word, takeWhile(continuesWord).str()});
    if (first == '"')
      return withOrdinal({Kind::String, readString()});
    for (auto [sigil, kind] : sigils)
      if (first == sigil)
        return readNameAfterSigil(kind);
    fail(fmt::format("unexpected character {}", quote(rest.take_front(1))));
  }

  /// Takes all that could belong to a number. Whether it is one depends on the type that it is for.
  std::string readNumber() {
    std::string number = take(1).str();
    number += takeWhile(isNameCharacter);
    if (llvm::toLower(number.back()) == 'e' && (rest.starts_with("+") || rest.starts_with("-"))) {
      number += take(1);
      number += takeWhile(isNameCharacter);
    }
    return number;
  }

  Token readNameAfterSigil(Kind kind) {
    char sigil = take(1).front();
    if (rest.empty() || !(rest.front() == '"' || isNameCharacter(rest.front())))
      fail(fmt::format("expected a name after '{}'", sigil));
    Token token{kind, rest.front() == '"' ? readString() : takeWhile(isNameCharacter).str()};
    return kind == Kind::Slot ? withOrdinal(std::move(token)) : token;
  }

  Token withOrdinal(Token token) {
    if (rest.consume_front("#") && takeWhile(llvm::isDigit).getAsInteger(10, token.ordinal))
      fail("expected a small number after '#'");
    return token;
  }

  std::string readString() {
    Location start = position();
    take(1);
    std::string bytes;
    while (!rest.consume_front("\"")) {
      if (rest.empty() || rest.front() == '\n')
        refuse(fileName, start, "the string does not end on its line");
      bytes += rest.front() == '\\' ? readEscape() : take(1).front();
    }
    return bytes;
  }

  char readEscape() {
    static constexpr std::pair<std::string_view, char> escapes[] = {
        {"\\n", '\n'}, {"\\t", '\t'}, {"\\\"", '"'}, {"\\\\", '\\'}};
    for (auto [escape, byte] : escapes)
      if (rest.consume_front(escape))
        return byte;
    uint8_t byte = 0;
    if (!rest.starts_with("\\x") || rest.size() < 4 ||
        !llvm::tryGetHexFromNibbles(rest[2], rest[3], byte))
      fail(R"(unknown escape: there are \n, \t, \", \\, and \x with two hex digits)");
    take(4);
    return static_cast<char>(byte);
  }

  llvm::StringRef rest;
  std::string_view fileName;
  uint32_t line = 1;
  const char* lineStart;
};

} // namespace

std::string show(const Token& token) {
  if (token.kind == Kind::EndOfLine)
    return "the end of the line";
  if (token.kind == Kind::EndOfFile)
    return "the end of the file";
  std::string spelling = token.kind == Kind::String ? quote(token.text) : token.text;
  for (auto [sigil, kind] : sigils)
    if (token.kind == kind)
      spelling = spellName(sigil, token.text);
  if (token.ordinal != 1)
    spelling += fmt::format("#{}", token.ordinal);
  constexpr size_t longest = 200;
  return fmt::format("'{:.{}}{}'", spelling, longest, spelling.size() > longest ? "..." : "");
}

void refuse(std::string_view fileName, Location position, std::string_view message) {
  throw InputError(fmt::format("{}:{}:{}: {}", fileName, position.line, position.column, message));
}

std::vector<Token> tokenize(std::string_view source, std::string_view fileName) {
  return Lexer(source, fileName).readAll();
}

} // namespace unwindle::core::text
