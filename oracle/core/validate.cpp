// Checks the declarations of a program. validate_body.cpp checks the statements.

#include "oracle/core/validate.h"

#include "oracle/core/validate_body.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <bit>

namespace unwindle::core {
namespace {

Type passedAs(const Parameter& param) {
  return param.kind == ParameterKind::Scalar ? param.type : Type::Ptr;
}

class DeclarationChecker : Checker {
public:
  using Checker::Checker;

  void checkAll() {
    using Kind = Declaration::Kind;
    checkEach(Kind::Shape, program.shapes);
    checkEach(Kind::Global, program.globals);
    checkEach(Kind::Type, program.types);
    checkEach(Kind::Function, program.functions);
    checkEach(Kind::Entry, program.entries);
    enter({Kind::Startup});
    if (program.startup)
      require(definition(*program.startup).parameterCount == 0,
              "the startup function must take no parameters");
    enter({Kind::Allocator});
    if (program.allocationFailure)
      require(row(program.types, *program.allocationFailure, "type").environmentThrows &&
                  !program.types[*program.allocationFailure].code,
              "an allocator throws a C++ type that is 'thrown'");
    enter({Kind::Driver});
    if (program.driver) {
      const Function& driver = row(program.functions, *program.driver, "function");
      require(driver.stub && typeOf(driver) == FunctionType{{}, Type::Bool},
              "the driver must be a stub that takes nothing and gives a bool");
    }
  }

private:
  void checkEach(Declaration::Kind kind, const auto& rows) {
    uint32_t index = 0;
    for (const auto& row : rows) {
      enter({kind, index++});
      check(row);
    }
  }

  void check(const Shape& shape) {
    checkLayout(shape.size, shape.alignment);
    for (const Cell& cell : shape.cells) {
      require(uint64_t{cell.offset} + sizeOn(program.platform, cell.type) <= shape.size,
              "the cell at {} does not fit in shape '{}'", cell.offset, shape.name);
      if (cell.fill == Fill::Null || cell.fill == Fill::Table)
        require(cell.type == Type::Ptr, "a null or table cell must be a ptr");
      require(cell.fill != Fill::Reference || cell.type == Type::Ptr, "a reference must be a ptr");
      require(!cell.isHandle || cell.type == Type::Ptr, "a handle must be a ptr");
      if (cell.fill == Fill::Table)
        checkStaticAddress(cell.table, "a table cell");
      else
        require(cell.table == Operand{}, "only a table cell has a table");
    }
  }

  void check(const Global& global) {
    checkSymbol(global.symbol);
    checkLayout(global.size, global.alignment);
    require(global.bytes.size() <= global.size, "the bytes do not fit in global '{}'",
            global.symbol);
    for (const Relocation& relocation : global.relocations) {
      require(uint64_t{relocation.offset} + pointerSizeOn(program.platform) <= global.size,
              "the relocation at {} does not fit in global '{}'", relocation.offset, global.symbol);
      checkStaticAddress(relocation.target, "a relocation");
    }
    if (global.shape)
      require(row(program.shapes, *global.shape, "shape").size <= global.size,
              "the shape does not fit in global '{}'", global.symbol);
    if (global.callee) {
      row(program.callees, *global.callee, "callee");
      require(global.shape.has_value(), "global '{}' has a callee, so it needs a shape",
              global.symbol);
    }
  }

  void check(const ExceptionType& type) {
    require(typeNames.insert(type.name).second, "type '{}' is defined twice", type.name);
    row(program.globals, type.typeInfo, "global");
    row(program.shapes, type.shape, "shape");
    if (type.copy)
      row(program.functions, *type.copy, "function");
    require(!type.code || (type.matches.empty() && !isReservedCode(*type.code)),
            "a structured exception has no reserved code, and no handler type takes it");
    for (const Match& match : type.matches)
      row(program.types, match.handler, "type");
  }

  void check(const Function& function) {
    checkSymbol(function.symbol);
    require(function.parameterCount <= function.registers.size(),
            "the function has more parameters than registers");
    for (const Slot& slot : function.slots)
      checkLayout(slot.size, slot.alignment);
    if (function.forwarder)
      row(program.functions, function.forwarder->target, "function");
    if (!function.stub)
      return;
    row(program.callees, function.stub->callee, "callee");
    checkSignature(function.stub->signature, function);
    require(function.stub->mayReturn || !function.stub->mayThrow || !program.types.empty(),
            "a stub that can only throw needs a type to throw");
    require(function.body.empty() && function.slots.empty() &&
                function.registers.size() == function.parameterCount,
            "a stub has no statements, no slots, and no registers but its parameters");
  }

  void check(const Entry& entry) {
    location = entry.location;
    checkSignature(entry.signature, definition(entry.function));
    require(entry.arguments.size() == entry.signature.parameters.size(),
            "entry '{}' needs one callee for each parameter", entry.name);
    for (CalleeId argument : entry.arguments)
      row(program.callees, argument, "callee");
  }

  const Function& definition(FunctionId id) {
    const Function& function = row(program.functions, id, "function");
    require(!function.stub, "'{}' is a stub, so a run cannot start there", function.symbol);
    return function;
  }

  void checkSignature(const Signature& signature, const Function& function) {
    for (const Parameter& param : signature.parameters) {
      require(param.kind != ParameterKind::Void, "a parameter cannot be void");
      checkParameter(param);
    }
    checkParameter(signature.result);
    if (signature.result.kind == ParameterKind::Storage)
      require(!signature.parameters.empty() &&
                  signature.parameters[0].kind == ParameterKind::Scalar,
              "a storage result needs a scalar first parameter, the size");
    require(typeOf(signature) == typeOf(function), "the signature does not match function '{}'",
            function.symbol);
  }

  void checkParameter(const Parameter& param) {
    if (param.function)
      row(program.functions, *param.function, "function");
    if (param.shape) {
      uint64_t size = row(program.shapes, *param.shape, "shape").size;
      require(param.elements != 0 && size * param.elements <= maxObjectSize,
              "an array has at least one element, and at most {} bytes", maxObjectSize);
      return;
    }
    require(param.kind != ParameterKind::Object && param.kind != ParameterKind::Built &&
                param.kind != ParameterKind::Ended,
            "an object, built or ended port needs a shape");
    require(!param.writable, "a writable port needs a shape");
  }

  void checkSymbol(const std::string& symbol) {
    require(symbols.insert(symbol).second, "symbol '{}' is defined twice", symbol);
  }

  void checkLayout(uint32_t size, uint32_t alignment) {
    require(size <= maxObjectSize, "an object has at most {} bytes, not {}", maxObjectSize, size);
    require(std::has_single_bit(alignment) && alignment <= maxObjectSize,
            "an alignment is a power of two below {}, not {}", maxObjectSize + 1, alignment);
  }

  void checkStaticAddress(const Operand& operand, std::string_view holder) {
    require(operand.kind == Operand::Kind::Global || operand.kind == Operand::Kind::Function,
            "{} must point to a global or a function", holder);
    checkSymbolOperand(operand);
  }

  llvm::DenseSet<llvm::StringRef> symbols;
  llvm::DenseSet<llvm::StringRef> typeNames;
};

} // namespace

std::optional<Problem> validate(const Program& program) {
  try {
    // Declarations come first, because a call is checked against its callee's.
    DeclarationChecker(program).checkAll();
    for (FunctionId function : program.functions.ids())
      checkBody(program, function);
  } catch (const Problem& problem) {
    return problem;
  }
  return std::nullopt;
}

FunctionType typeOf(const Function& function) {
  auto first = function.registers.begin();
  return {{first, first + std::min(function.parameterCount, function.registers.size())},
          function.result};
}

FunctionType typeOf(const Signature& signature) {
  FunctionType type;
  if (signature.result.kind == ParameterKind::Object)
    type.parameters.push_back(Type::Ptr);
  else if (signature.result.kind != ParameterKind::Void)
    type.result = passedAs(signature.result);
  for (const Parameter& param : signature.parameters)
    type.parameters.push_back(passedAs(param));
  return type;
}

} // namespace unwindle::core
