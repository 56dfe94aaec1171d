#pragma once

// The names inside one function. A name that is a number is that id, so that printed programs keep
// theirs. Other names get the lowest ids that are left.

#include "oracle/text/token_reader.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

namespace unwindle::core::text {

/// The ids of one kind.
class Numbering {
public:
  /// Every number must be reserved before any name gets an id.
  void reserve(uint32_t id) { reserved.insert(id); }
  bool bind(const Token& name, uint32_t id) { return named.try_emplace(name.text, id).second; }
  uint32_t idOf(const Token& name);
  uint32_t fresh();

private:
  llvm::DenseSet<uint32_t> reserved;
  llvm::StringMap<uint32_t> named;
  uint32_t lowestFree = 0;
};

/// Looks through a whole body first, so that a use may come before its definition.
class LocalNames {
public:
  /// `reader` is at the body. Adds the body's registers to the parameters in `function`.
  /// A parameter with no name is null.
  LocalNames(TokenReader reader, std::span<const Token* const> parameters, Function& function);

  Numbering registers;
  Numbering scopes;
  Numbering cleanups;
  Numbering labels;
  NameTable<SlotId> slots{"slot"};

private:
  Numbering* numberingOf(Token::Kind kind);
  void reserveNumbers(const TokenReader& reader, std::span<const Token> body,
                      size_t parameterCount);
  void bindParameters(const TokenReader& reader, std::span<const Token* const> parameters);
  void declareSlots(const TokenReader& reader, std::span<const Token> body, Function& function);
  void typeRegisters(TokenReader reader, std::span<const Token> body, Function& function);

  llvm::DenseSet<uint32_t> namedParameters;
};

} // namespace unwindle::core::text
