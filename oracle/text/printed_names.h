#pragma once

// How the printer refers to the rows of a program's tables.

#include "oracle/core/program.h"
#include "oracle/core/spelling.h"

#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>

namespace unwindle::core::text {

template <class Id> class PrintedNames {
public:
  /// The second row with a name is `name#2`. A sigil of 0 is none.
  template <class Row>
  PrintedNames(const Table<Id, Row>& rows, std::string Row::* field, char sigil = 0) {
    llvm::StringMap<uint32_t> counts;
    for (const Row& row : rows) {
      std::string name = sigil != 0 ? spellName(sigil, row.*field) : spellName(row.*field);
      uint32_t count = ++counts[name];
      names.add(count == 1 ? name : fmt::format("{}#{}", name, count));
    }
  }

  std::string operator[](Id id) const {
    return names.contains(id) ? names[id] : fmt::format("?{}", indexOf(id));
  }

private:
  Table<Id, std::string> names;
};

struct ProgramNames {
  explicit ProgramNames(const Program& program)
      : shapes(program.shapes, &Shape::name), callees(program.callees, &Callee::key),
        types(program.types, &ExceptionType::name), globals(program.globals, &Global::symbol, '@'),
        functions(program.functions, &Function::symbol, '@') {}

  PrintedNames<ShapeId> shapes;
  PrintedNames<CalleeId> callees;
  PrintedNames<TypeId> types;
  PrintedNames<GlobalId> globals;
  PrintedNames<FunctionId> functions;
};

} // namespace unwindle::core::text
