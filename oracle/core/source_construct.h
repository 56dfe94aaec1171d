#pragma once

#include <cstdint>

namespace unwindle::core {

/// What a statement may arise in.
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
  ReferenceCast,
  MemberPointer,
  Return,
  Loop,
  RangeFor,
  RangeInitializer,
  Binding,
  BindingGet, ///< The initialiser of one name of a tuple-like binding.
  Condition,
  Switch,
  Try,
  // The function itself.
  Template,
  Coroutine,
};

} // namespace unwindle::core
