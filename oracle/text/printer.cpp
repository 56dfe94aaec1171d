// Prints the declarations of a program. body_printer.cpp prints the statements.

#include "oracle/text/printer.h"

#include "oracle/core/validate.h"
#include "oracle/text/body_printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::core::text {
namespace {

std::string flag(bool set, std::string_view word) { return set ? fmt::format(" {}", word) : ""; }

/// An attribute, unless its value is the default.
std::string attribute(bool needed, std::string_view word, const auto& value) {
  return needed ? fmt::format(" {} {}", word, value) : "";
}

std::string printMask(uint64_t mask) {
  return attribute(mask != allValues, "mask", fmt::format("{:#x}", mask));
}

std::string printAdjustment(int64_t offset, int64_t virtualOffset) {
  return attribute(offset != 0, "offset", offset) +
         attribute(virtualOffset != 0, "virtual", virtualOffset);
}

std::string braced(const std::string& lines) {
  return lines.empty() ? " {}\n" : " {\n" + lines + "}\n";
}

std::string bracedIfAny(const std::string& lines) { return lines.empty() ? "\n" : braced(lines); }

class ProgramPrinter {
public:
  explicit ProgramPrinter(const Program& program) : program(program), names(program) {}

  std::string printAll() {
    for (ShapeId id : program.shapes.ids())
      printShape(id);
    separate();
    for (GlobalId id : program.globals.ids())
      printGlobal(id);
    separate();
    for (TypeId id : program.types.ids())
      printType(id);
    separate();
    printFunctionsAndEntries();
    separate();
    if (program.platform != Platform::Linux)
      out += fmt::format("platform {}\n", spell(program.platform));
    if (program.startup)
      out += fmt::format("startup {}\n", names.functions[*program.startup]);
    if (program.driver)
      out += fmt::format("driver {}\n", names.functions[*program.driver]);
    if (program.needsFreshProcess)
      out += "fresh-process\n";
    if (program.showsMemory)
      out += "shows-memory\n";
    if (program.allocator)
      out +=
          "allocator" + useCallee(*program.allocator, std::nullopt) +
          (program.allocationFailure ? " throws " + names.types[*program.allocationFailure] : "") +
          '\n';
    if (program.repeater)
      out += "repeater" + useCallee(*program.repeater, std::nullopt) + '\n';
    std::string whole = fmt::format("core {}\n\n{}{}", formatVersion, printCallees(), out);
    return llvm::StringRef(whole).rtrim('\n').str() + '\n';
  }

private:
  void separate() {
    if (!out.empty() && !out.ends_with("\n\n"))
      out += '\n';
  }

  // Callees

  std::string useCallee(CalleeId id, const std::optional<std::string>& defaultKey) {
    if (indexOf(id) == calleesUsed)
      ++calleesUsed;
    else if (indexOf(id) > calleesUsed)
      calleesUsedInOrder = false;
    std::string name = names.callees[id];
    return attribute(!defaultKey || name != spellName(*defaultKey), "callee", name);
  }

  /// Nothing, if their uses alone would declare the same table.
  std::string printCallees() const {
    bool implied = calleesUsedInOrder && calleesUsed == program.callees.size();
    std::string lines;
    for (CalleeId id : program.callees.ids()) {
      const Callee& callee = program.callees[id];
      implied &= callee.name == callee.key && names.callees[id] == spellName(callee.key);
      lines += fmt::format("callee {}{}\n", names.callees[id],
                           attribute(callee.name != callee.key, "name", quote(callee.name)));
    }
    return implied ? "" : lines + '\n';
  }

  // Data

  void printShape(ShapeId id) {
    const Shape& shape = program.shapes[id];
    std::string cells;
    for (const Cell& cell : shape.cells) {
      cells += fmt::format("  {}: {}", cell.offset, spell(cell.type));
      cells += flag(cell.fill != Fill::Decided, spell(cell.fill));
      cells += flag(cell.fill == Fill::Table, printAddress(names, cell.table));
      cells += printMask(cell.mask) + flag(cell.isHandle, "handle") +
               flag(cell.isConstant, "const") + '\n';
    }
    out += "shape " + names.shapes[id] + printLayout(shape.size, shape.alignment);
    out += flag(shape.movable, "movable") + bracedIfAny(cells);
  }

  void printGlobal(GlobalId id) {
    const Global& global = program.globals[id];
    out += "global " + names.globals[id];
    out += printLayout(global.size, global.alignment, global.bytes.size());
    out += flag(global.readOnly, "readonly") + flag(global.isConstant, "const");
    out += attribute(global.name != global.symbol, "name", quote(global.name));
    out += attribute(global.provider != Provider::Case, "provider", spell(global.provider));
    if (global.shape)
      out += " shape " + names.shapes[*global.shape];
    if (global.callee)
      out += useCallee(*global.callee, std::nullopt);
    out += attribute(!global.bytes.empty(), "bytes", quote(global.bytes));
    std::string relocations;
    for (const Relocation& relocation : global.relocations)
      relocations +=
          fmt::format("  {}: {}\n", relocation.offset, printAddress(names, relocation.target));
    out += bracedIfAny(relocations);
  }

  void printType(TypeId id) {
    const ExceptionType& type = program.types[id];
    out += "type " + names.types[id];
    out += flag(type.environmentThrows, "thrown") + flag(type.isPointer, "pointer");
    out += fmt::format(" shape {} info {}", names.shapes[type.shape], names.globals[type.typeInfo]);
    out += attribute(!type.mangledName.empty(), "mangled", quote(type.mangledName));
    if (type.code)
      out += fmt::format(" code {:#x}", *type.code);
    if (type.copy)
      out += " copy " + names.functions[*type.copy];
    std::string matches;
    for (const Match& match : type.matches)
      matches += fmt::format("  {}{}\n", names.types[match.handler],
                             printAdjustment(match.offset, match.virtualOffset));
    out += type.matches == std::vector<Match>{{id}} ? "\n" : braced(matches);
  }

  // Functions

  /// Whether each entry can be written as one with its function, and keep its place.
  bool canMergeEntries() const {
    std::optional<FunctionId> previous;
    return llvm::all_of(program.entries, [&](const Entry& entry) {
      if (std::exchange(previous, entry.function) >= entry.function ||
          !program.functions.contains(entry.function))
        return false;
      const Function& function = program.functions[entry.function];
      return !function.stub && typeOf(function) == typeOf(entry.signature);
    });
  }

  void printFunctionsAndEntries() {
    bool merge = canMergeEntries();
    auto entry = program.entries.begin();
    for (FunctionId id : program.functions.ids()) {
      const Function& function = program.functions[id];
      if (function.stub) {
        printStub(id);
        continue;
      }
      separate();
      if (merge && entry != program.entries.end() && entry->function == id)
        printEntry(*entry++, true);
      else
        printFunctionHead(id);
      printProvision(function, Provider::Case);
      out += braced(printBody(program, names, function));
      separate();
    }
    for (; entry != program.entries.end(); ++entry) {
      printEntry(*entry, false);
      out += '\n';
    }
  }

  std::string printParameter(const Parameter& param) const {
    bool isScalar = param.kind == ParameterKind::Scalar;
    std::string printed(isScalar ? spell(param.type) : spell(param.kind));
    if (param.shape)
      printed += fmt::format("({})", names.shapes[*param.shape]);
    return printed + attribute(!isScalar && param.type != Type::Ptr, "type", spell(param.type)) +
           printMask(param.mask) + flag(param.nullable, "nullable") +
           flag(param.writable, "writable") + flag(param.isThis, "this") +
           flag(param.inMemory, "in-memory") + attribute(param.skew != 0, "skew", param.skew) +
           flag(param.isAnyValue, "any") +
           attribute(param.elements != 1, "elements", param.elements) +
           flag(param.mayRepeatArgument, "aliased") +
           attribute(param.promiseOffset != 0, "promise", param.promiseOffset) +
           (param.function ? fmt::format(" supplies {}", names.functions[*param.function]) : "");
  }

  void printProvision(const Function& function, Provider usual) {
    out += attribute(function.provider != usual, "provider", spell(function.provider));
    out += flag(function.asynchronous, "asynchronous") + flag(function.resumable, "resumable");
    if (const std::optional<Forwarder>& forwarder = function.forwarder)
      out += fmt::format(" forwards({}{}{})", names.functions[forwarder->target],
                         printAdjustment(forwarder->offset, forwarder->virtualOffset),
                         flag(forwarder->deletes, "deletes"));
  }

  void printStub(FunctionId id) {
    const Function& function = program.functions[id];
    const Stub& stub = *function.stub;
    std::vector<std::string> params;
    params.reserve(stub.signature.parameters.size());
    for (const Parameter& param : stub.signature.parameters)
      params.push_back(printParameter(param));
    out += fmt::format("stub {}({})", names.functions[id], llvm::join(params, ", "));
    out += attribute(stub.signature.result != Parameter{}, "->",
                     printParameter(stub.signature.result));
    out += flag(stub.mayThrow, "throws") + flag(stub.mayRaise, "raises") +
           flag(!stub.mayReturn, "noreturn") +
           attribute(stub.variant != 0, "variant", stub.variant);
    out += useCallee(stub.callee, function.symbol);
    printProvision(function, Provider::Environment);
    out += '\n';
  }

  void printFunctionHead(FunctionId id) {
    FunctionType type = typeOf(program.functions[id]);
    std::vector<std::string> parameters;
    for (auto [index, parameter] : llvm::enumerate(type.parameters))
      parameters.push_back(fmt::format("%{}: {}", index, spell(parameter)));
    out += fmt::format("function {}({})", names.functions[id], llvm::join(parameters, ", "));
    if (type.result)
      out += fmt::format(" -> {}", spell(*type.result));
  }

  void printEntry(const Entry& entry, bool withRegisters) {
    const Parameter& result = entry.signature.result;
    size_t hidden = result.kind == ParameterKind::Object ? 1 : 0;
    std::vector<std::string> params;
    for (auto [index, param] : llvm::enumerate(entry.signature.parameters)) {
      params.push_back(withRegisters ? fmt::format("%{}: ", index + hidden) : "");
      params.back() += printParameter(param);
      params.back() += index < entry.arguments.size()
                           ? useCallee(entry.arguments[index], defaultArgumentKey(index))
                           : " callee ?";
    }
    out += fmt::format("entry {}({})", names.functions[entry.function], llvm::join(params, ", "));
    out += attribute(result != Parameter{}, withRegisters && hidden != 0 ? "-> %0:" : "->",
                     printParameter(result));
    bool namedAsSymbol = program.functions.contains(entry.function) &&
                         program.functions[entry.function].symbol == entry.name;
    out += attribute(!namedAsSymbol, "name", quote(entry.name));
    out += flag(entry.isMain, "main") + printLocation(entry.location);
  }

  const Program& program;
  ProgramNames names;
  uint32_t calleesUsed = 0;
  bool calleesUsedInOrder = true;
  std::string out;
};

} // namespace

std::string print(const Program& program) { return ProgramPrinter(program).printAll(); }

} // namespace unwindle::core::text
