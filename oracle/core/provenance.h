#pragma once

// Where a cleanup comes from. It has no bearing on what a program means, and core text omits it.

#include "oracle/core/rules.h"

#include <array>

namespace unwindle::core {

enum class ObjectKind : uint8_t {
  None,
  Variable,
  Parameter,
  Result,
  Subobject,
  Element,
  Storage,
  Exception,
  Finally,
  Coroutine,
  Static,
  Temporary,
  Capture,
  ArrayPart
};
/// As signatures spell the kinds that a rule can imply.
inline constexpr std::array<std::string_view, 12> objectNames{
    "none",    "variable",  "parameter", "result",    "subobject", "element",
    "storage", "exception", "finally",   "coroutine", "static",    "temporary"};
ObjectKind kindOf(Rule rule);

enum class SourceConstruct : uint8_t {
  Conditional,
  Elvis,
  Logical,
  Comma,
  List,
  InitializerList,
  Lambda,
  New,
  Throw,
  Await,
  StatementExpression,
  DefaultArgument,
  DefaultMember,
  Return,
  Loop,
  RangeFor,
  Switch,
  Try
};

struct Provenance {
  ObjectKind object = ObjectKind::None;
  /// A bit for each construct that is around the registration, in its function.
  uint32_t constructs = 0;

  void add(SourceConstruct construct) { constructs |= 1U << static_cast<unsigned>(construct); }
  bool isIn(SourceConstruct construct) const {
    return (constructs >> static_cast<unsigned>(construct) & 1) != 0;
  }
  /// Programs that differ only in this are one.
  bool operator==(const Provenance& /*other*/) const { return true; }
};

} // namespace unwindle::core
