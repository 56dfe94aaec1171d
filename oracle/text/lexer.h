#pragma once

#include "oracle/core/statement.h"

#include <string_view>

namespace unwindle::core::text {

struct Token {
  enum class Kind : uint8_t {
    Word,
    String,
    Number,
    Punctuation,
    Symbol,   ///< @name
    Register, ///< %name
    Slot,     ///< &name
    Scope,    ///< $name
    Cleanup,  ///< !name
    Label,    ///< ^name
    EndOfLine,
    EndOfFile,
  };
  Kind kind;
  std::string text = {}; ///< Without its sigil, quotes and escapes.
  /// The 2 of `name#2`, which tells apart two things with one name.
  uint32_t ordinal = 1;
  Location position = {};

  /// Whether it is this keyword or punctuation.
  bool is(std::string_view spelling) const {
    return (kind == Kind::Word || kind == Kind::Punctuation) && ordinal == 1 && text == spelling;
  }
};

/// For messages.
std::string show(const Token& token);

/// Throws InputError.
[[noreturn]] void refuse(std::string_view fileName, Location position, std::string_view message);

/// Checks the version line, and gives the tokens after it. The last two end the line and the file.
std::vector<Token> tokenize(std::string_view source, std::string_view fileName);

} // namespace unwindle::core::text
