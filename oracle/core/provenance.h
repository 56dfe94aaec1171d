#pragma once

// Where a statement comes from. It has no bearing on what a program means, and core text omits it.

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

/// See source_construct.h.
enum class SourceConstruct : uint8_t;

struct Provenance {
  ObjectKind object = ObjectKind::None; ///< Of a cleanup.
  /// How many lists and closures are being built around it.
  uint16_t lists = 0;
  /// How many of those were open when the statement before it was added.
  uint16_t olderLists = 0;
  /// A bit for each construct that is around it, in its function.
  uint64_t constructs = 0;

  void add(SourceConstruct construct) {
    constructs |= uint64_t{1} << static_cast<unsigned>(construct);
  }
  bool isIn(SourceConstruct construct) const {
    return (constructs >> static_cast<unsigned>(construct) & 1) != 0;
  }
  /// Programs that differ only in this are one.
  bool operator==(const Provenance& /*other*/) const { return true; }
};

} // namespace unwindle::core
