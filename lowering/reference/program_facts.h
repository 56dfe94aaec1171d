#pragma once

#include "oracle/core/validate.h"
#include "oracle/machine/code.h"

#include <set>

namespace unwindle::reference {

using machine::none;
using machine::Point;
using machine::Range;

/// What the lowering of one function must know about the rest of the program.
class ProgramFacts {
public:
  explicit ProgramFacts(const machine::Code& code);

  Range rangeOf(core::FunctionId function) const;
  /// Null unless the instruction is a statement of this kind.
  template <class Node> const Node* nodeAt(Point point) const {
    const machine::Instruction& instruction = code.instructions[point];
    return instruction.role == machine::Role::Statement
               ? std::get_if<Node>(&instruction.statement->node)
               : nullptr;
  }
  template <class Node> bool holds(Range range) const {
    for (Point point = range.begin; point < range.end; ++point)
      if (nodeAt<Node>(point))
        return true;
    return false;
  }
  bool performs(Point point, core::Primitive primitive) const;

  /// Whether an exception can come out of the instruction.
  bool mayUnwind(core::FunctionId function, Point point) const;
  bool mayUnwind(core::FunctionId function) const { return unwinding.contains(function); }
  /// The functions whose address is taken, and whose type fits an indirect call.
  std::vector<core::FunctionId> targetsOf(const core::Call& call, core::FunctionId caller) const;

  const machine::Code& code;
  const core::Program& program;
  /// The environment hands out their addresses.
  std::set<core::FunctionId> supplied;
  bool hasStructured = false;
  bool hasThrows = false;
  /// A filter or an early block can tell when the search for a handler happens.
  bool watchesSearch = false;

private:
  void noteStatement(const core::Statement& statement);
  void noteInterface();
  bool isStoppedInFunction(Point point) const;

  std::set<core::FunctionId> addressed;
  std::set<core::FunctionId> unwinding;
  std::vector<core::Operand> exceptionDestructors;
};

} // namespace unwindle::reference
