#pragma once

// Shared by the two halves of the validator. Everyone else wants validate.h.

#include "oracle/core/validate.h"

#include <fmt/format.h>

namespace unwindle::core {

/// Knows which part of the program is being checked, and throws the first Problem.
class Checker {
public:
  explicit Checker(const Program& program) : program(program) {}

protected:
  void enter(Declaration next) {
    declaration = next;
    location = {};
  }

  template <class... Arguments>
  void require(bool holds, fmt::format_string<const Arguments&...> message,
               const Arguments&... arguments) const {
    if (holds)
      return;
    std::optional<FunctionId> function;
    if (declaration.kind == Declaration::Kind::Function)
      function = FunctionId{declaration.index};
    throw Problem{fmt::format(message, arguments...), function, location, declaration};
  }

  template <class Id, class Row>
  const Row& row(const Table<Id, Row>& table, Id id, std::string_view what) const {
    require(table.contains(id), "there is no {} {}", what, indexOf(id));
    return table[id];
  }

  /// For an operand that is a global or a function.
  void checkSymbolOperand(const Operand& operand) const {
    if (operand.kind == Operand::Kind::Global) {
      row(program.globals, GlobalId{operand.id}, "global");
    } else {
      row(program.functions, FunctionId{operand.id}, "function");
      require(operand.value == 0, "the address of a function takes no offset");
    }
  }

  const Program& program;
  Declaration declaration;
  Location location;
};

/// Throws a Problem. The program's declarations must be valid.
void checkBody(const Program& program, FunctionId function);

} // namespace unwindle::core
