#pragma once

// The small phrases that declarations and statements are both made of.

#include "oracle/core/spelling.h"
#include "oracle/text/lexer.h"

#include <fmt/format.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <functional>
#include <map>

namespace unwindle::core::text {

/// A keyword that may follow the fixed part of a line, and how to read what comes after it.
struct Attribute {
  std::string_view keyword;
  std::function<void()> read;
};
using Attributes = std::vector<Attribute>;

/// A place among the tokens of a file. A copy reads on by itself. What fails throws InputError.
class TokenReader {
public:
  TokenReader(std::span<const Token> tokens, std::string_view fileName)
      : rest(tokens), fileName(fileName) {}

  /// Neither of these passes the end of the file.
  const Token& peek(size_t ahead = 0) const { return rest[std::min(ahead, rest.size() - 1)]; }
  const Token& next();

  bool at(Token::Kind kind) const { return peek().kind == kind; }
  bool atName() const { return at(Token::Kind::Word) || at(Token::Kind::String); }
  bool atEndOfLine() const { return at(Token::Kind::EndOfLine) || peek().is("}"); }
  bool accept(std::string_view spelling);
  /// Also looks at the start of the next line that has anything on it.
  bool acceptContinuation(std::string_view keyword);
  void expect(std::string_view spelling);
  const Token& expect(Token::Kind kind, std::string_view what);
  void skipEmptyLines();

  [[noreturn]] void fail(const Token& token, std::string_view message) const;
  [[noreturn]] void failExpecting(std::string_view what) const;

  /// A word or a string.
  const Token& readName(std::string_view what);
  std::string readString();
  /// A literal of an integer type.
  Value readInteger(Type type);
  Value readConstant(std::optional<Type> type);
  Location readLocation();

  template <class Enum> std::optional<Enum> acceptOneOf() {
    std::optional<Enum> value = meaningOf<Enum>(peek().text);
    return value && accept(spell(*value)) ? value : std::nullopt;
  }

  template <class Enum> Enum readOneOf(std::string_view what) {
    if (std::optional<Enum> value = acceptOneOf<Enum>())
      return *value;
    failExpecting(what, spellings<Enum>());
  }

  Type readType() { return readOneOf<Type>("a type"); }

  /// Reads any of the attributes, in any order, each at most once.
  void acceptAttributes(const Attributes& attributes);
  /// The same, where no other word may follow.
  void readAttributes(const Attributes& attributes);

  /// `(item, item)`
  void readList(llvm::function_ref<void()> readItem);
  /// Lines between braces.
  void readLines(llvm::function_ref<void()> readLine);
  /// Passes over a block, and gives the tokens between its braces.
  std::span<const Token> skipBlock();

private:
  [[noreturn]] void failExpecting(std::string_view what,
                                  std::span<const std::string_view> choices) const;

  std::span<const Token> rest;
  std::string_view fileName;
};

/// What the names of one kind stand for.
template <class Meaning> class NameTable {
public:
  explicit NameTable(std::string_view what) : what(what) {}

  void declare(const TokenReader& reader, const Token& name, Meaning meaning) {
    if (!meanings.try_emplace({name.text, name.ordinal}, meaning).second)
      reader.fail(name, fmt::format("{} {} is defined twice", what, show(name)));
  }

  bool contains(const Token& name) const { return meanings.contains({name.text, name.ordinal}); }

  Meaning find(const TokenReader& reader, const Token& name) const {
    auto found = meanings.find({name.text, name.ordinal});
    if (found == meanings.end())
      reader.fail(name, fmt::format("there is no {} {}", what, show(name)));
    return found->second;
  }

  /// For names with no sigil.
  Meaning read(TokenReader& reader) const {
    return find(reader, reader.readName(fmt::format("the name of a {}", what)));
  }

private:
  std::string_view what;
  std::map<std::pair<std::string, uint32_t>, Meaning> meanings;
};

} // namespace unwindle::core::text
