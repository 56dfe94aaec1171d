#pragma once

#include "oracle/core/provenance.h"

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
  Condition,
  Switch,
  Try,
  // The function itself.
  Template,
  Coroutine,
  // Shapes that the trigger of some known bug needs.
  BindingPart,    ///< The call of `get` for one name of a structured binding.
  MemberOfCast,   ///< An object that is cast to a reference, of which a member or base is taken.
  ListAfterComma, ///< With the bare lists in it, but not with its other elements.
  Temporary,      ///< The initialiser of a temporary or a parameter.
  /// In its full-expression or temporary, anything but a comma, a branch or a variable's list.
  Operator,
  Suspension,                ///< The calls of `await_ready` and `await_suspend`.
  BesideImmediates,          ///< A range initialiser with several calls of `consteval` functions.
  MarkedExpression,          ///< A full-expression that Clang marks as having cleanups.
  DefaultInMarkedExpression, ///< A default member initialiser inside one of those.
  NestedDefaultMember,
  // These are said of one statement only.
  StartOfTemporary, ///< An allocation counts as one.
  EndOfTemporary,
  EndOfLeftOperand, ///< Of a comma that is in no `Operator`.
  EndOfMember,      ///< Of a list that is in no `Operator`.
  ArrayObject,      ///< The cleanup of an array.
  BareList,         ///< The cleanup of a member whose initialiser is braces with no type.
  PartlyConstant,   ///< The same, if there is a constant in them.
  ComputedElement,  ///< The first statement of an element that is neither constant nor a bare list.
  NewArray,         ///< The cleanup of the finished part of the array of a new-expression.
  Matrix,           ///< That of the finished part of an array of arrays.
};

inline void remove(Provenance& provenance, SourceConstruct construct) {
  provenance.constructs &= ~(uint64_t{1} << static_cast<unsigned>(construct));
}

} // namespace unwindle::core
