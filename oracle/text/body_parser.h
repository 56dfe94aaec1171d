#pragma once

#include "oracle/text/token_reader.h"

namespace unwindle::core::text {

/// The names of a program that a statement may use.
struct SharedNames {
  NameTable<Operand> symbols{"function or global"};
  NameTable<TypeId> types{"type"};

  /// `@name`, or `@name+offset`.
  Operand readAddress(TokenReader& reader) const;
};

/// A body that waits until all the declarations are read, since it takes types from its callees.
struct PendingBody {
  FunctionId function;
  TokenReader reader;                   ///< At its opening brace.
  std::vector<const Token*> parameters; ///< Null for one with no name.
};

/// What goes in Statement::location.
enum class Locate : uint8_t { AsWritten, InCoreText };

void parseBody(const PendingBody& body, const SharedNames& names, Locate locate, Program& program);

} // namespace unwindle::core::text
