#include "oracle/text/body_printer.h"

#include "oracle/core/primitives.h"
#include "oracle/core/validate.h"
#include "oracle/text/constants.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::core::text {
namespace {

std::string printOffset(Value offset) {
  return offset == 0 ? "" : fmt::format("{:+}", static_cast<int64_t>(offset));
}

class BodyPrinter {
public:
  BodyPrinter(const Program& program, const ProgramNames& names, const Function& function)
      : program(program), names(names), function(function), slots(function.slots, &Slot::name, '&'),
        typed(function.registers.size()) {
    std::fill_n(typed.begin(), std::min(function.parameterCount, function.registers.size()), true);
  }

  std::string printAll() {
    printStatements(function.body);
    // Only now is it known which registers no statement gives a type.
    std::string statements = std::exchange(out, {});
    for (SlotId id : function.slots.ids()) {
      const Slot& slot = function.slots[id];
      write("  slot {}{}\n", slots[id], printLayout(slot.size, slot.alignment));
    }
    for (Register id : function.registers.ids())
      if (!typed[indexOf(id)])
        write("  register {}\n", assigned(id));
    return out + statements;
  }

private:
  template <class... Arguments>
  void write(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    out += fmt::format(format, std::forward<Arguments>(arguments)...);
  }

  void indent() { out.append(size_t{2} * depth, ' '); }

  void printStatements(const Block& block) {
    for (const Statement& statement : block) {
      indent();
      pendingLocation = statement.location;
      std::visit([this](const auto& node) { print(node); }, statement.node);
      flushLocation();
      out += '\n';
    }
  }

  /// A location ends the first line of its statement, before any brace.
  void flushLocation() { out += printLocation(std::exchange(pendingLocation, {})); }

  void printBlock(const Block& block) {
    flushLocation();
    if (block.empty()) {
      out += " {}";
      return;
    }
    out += " {\n";
    ++depth;
    printStatements(block);
    --depth;
    indent();
    out += '}';
  }

  void printBlocks(const std::vector<Block>& blocks, std::string_view separator) {
    for (const Block& block : blocks) {
      if (&block != &blocks.front())
        write(" {}", separator);
      printBlock(block);
    }
  }

  // Operands

  std::string assigned(Register id) {
    if (!function.registers.contains(id))
      return fmt::format("%?{}", indexOf(id));
    if (typed[indexOf(id)])
      return fmt::format("%{}", indexOf(id));
    typed[indexOf(id)] = true;
    return fmt::format("%{}: {}", indexOf(id), spell(function.registers[id]));
  }

  void printResult(std::optional<Register> result) {
    if (result)
      write("{} = ", assigned(*result));
  }

  std::string operand(const Operand& value, std::optional<Type> type) const {
    switch (value.kind) {
    case Operand::Kind::Constant: return spellConstant(value.value, type);
    case Operand::Kind::Register:
      return fmt::format("%{}{}", function.registers.contains(Register{value.id}) ? "" : "?",
                         value.id);
    case Operand::Kind::Slot: return slots[SlotId{value.id}] + printOffset(value.value);
    case Operand::Kind::Global:
    case Operand::Kind::Function: break;
    }
    return printAddress(names, value);
  }

  void printArguments(const std::vector<Operand>& arguments, const std::vector<Type>& parameters,
                      bool variadic) {
    std::vector<std::string> parts;
    for (size_t index = 0; index < arguments.size(); ++index) {
      std::optional<Type> named = typeNamedBy(arguments[index]);
      if (index < parameters.size())
        parts.push_back(operand(arguments[index], parameters[index]));
      else if (variadic && named && index + 1 < arguments.size())
        parts.push_back(fmt::format("{} {}", spell(*named), operand(arguments[++index], named)));
      else
        parts.push_back(operand(arguments[index], std::nullopt));
    }
    write("({})", llvm::join(parts, ", "));
  }

  // Data

  void print(const Compute& node) {
    printResult(node.result);
    out += spell(node.operation);
    if (!function.registers.contains(node.result) ||
        impliedType(node.operation, function.registers[node.result]) != node.type)
      write(" {}", spell(node.type));
    write(" {}", operand(node.left, node.type));
    if (!isUnary(node.operation))
      write(", {}", operand(node.right, rightType(node.operation, node.type)));
  }

  void print(const Load& node) {
    printResult(node.result);
    write("load {}", operand(node.address, Type::Ptr));
  }

  void print(const Store& node) {
    write("store {} {}, {}", spell(node.type), operand(node.address, Type::Ptr),
          operand(node.value, node.type));
  }

  void print(const Call& node) {
    printResult(node.result);
    write("call {}", operand(node.callee, Type::Ptr));
    FunctionId callee{node.callee.id};
    FunctionType type;
    if (node.callee.kind == Operand::Kind::Function && program.functions.contains(callee))
      type = typeOf(program.functions[callee]);
    printArguments(node.arguments, type.parameters, false);
  }

  void print(const Perform& node) {
    const PrimitiveInfo& info = describe(node.primitive);
    printResult(node.result);
    out += info.name;
    printArguments(node.arguments, info.parameters, info.variadic);
  }

  // Scopes and cleanups

  void print(const Scope& node) {
    write("scope ${}", indexOf(node.id));
    std::optional<ScopeId> outer = std::exchange(innermost, node.id);
    printBlock(node.body);
    innermost = outer;
  }

  void printOwner(ScopeId owner) {
    if (owner != innermost)
      write(" in ${}", indexOf(owner));
  }

  void print(const Live& node) {
    write("live {}", slots[node.slot]);
    printOwner(node.owner);
  }

  void print(const Cleanup& node) {
    write("cleanup !{}", indexOf(node.id));
    if (node.runsOn != RunsOn::All)
      write(" on {}", spell(node.runsOn));
    printOwner(node.owner);
    if (node.rule != Rule::ScopeExit)
      write(" rule {}", spell(node.rule));
    if (!node.object.empty())
      write(" for {}", quote(node.object));
    printBlock(node.body);
  }

  void print(const Cancel& node) { write("cancel !{}", indexOf(node.cleanup)); }

  // Control

  void print(const If& node) {
    write("if {}", operand(node.condition, Type::Bool));
    printBlock(node.then);
    if (!node.otherwise.empty()) {
      out += " else";
      printBlock(node.otherwise);
    }
  }

  void print(const Loop& node) {
    out += "loop";
    printBlock(node.body);
  }

  void print(const Label& node) { write("label ^{}", indexOf(node.id)); }

  void print(const Goto& node) { write("goto ^{}", indexOf(node.label)); }

  void print(const Return& node) {
    out += "return";
    if (node.value)
      write(" {}", operand(*node.value, function.result));
    if (node.spared)
      write(" sparing !{}", indexOf(*node.spared));
  }

  // Exceptions

  void print(const Try& node) {
    out += "try";
    printBlock(node.body);
    for (const Handler& handler : node.handlers) {
      out += " catch ";
      if (handler.type)
        write("{} ", names.types[*handler.type]);
      out += assigned(handler.caught) + (handler.onlyRethrown ? " rethrown" : "");
      if (!handler.early.empty()) {
        out += " early";
        printBlock(handler.early);
        out += " then";
      }
      printBlock(handler.body);
    }
  }

  void print(const Guarded& node) {
    out += "guarded";
    printBlock(node.body);
    write(" filter {}", assigned(node.verdict));
    printBlock(node.filter);
    out += " except";
    printBlock(node.handler);
  }

  void print(const Throw& node) {
    write("throw {} {}", names.types[node.type], operand(node.object, Type::Ptr));
    if (node.destructor != Operand{})
      write(" destructor {}", operand(node.destructor, Type::Ptr));
  }

  void print(const Rethrow&) { out += "rethrow"; }

  void print(const Wall& node) {
    out += "wall";
    printBlock(node.body);
  }

  // Latitude

  void print(const Choose& node) {
    write("choose {}", spell(node.latitude));
    printBlocks(node.options, "or");
  }

  void print(const Unordered& node) {
    out += node.interleaved ? "unordered interleaved" : "unordered";
    printBlocks(node.children, "and");
  }

  void print(const Rely& node) { write("rely {}", spell(node.rule)); }

  void print(const Stop& node) {
    write("stop {}", spell(node.kind));
    if (!node.reason.empty())
      write(" {}", quote(node.reason));
  }

  const Program& program;
  const ProgramNames& names;
  const Function& function;
  PrintedNames<SlotId> slots;
  std::vector<bool> typed; ///< The registers whose type is in the text already.
  std::optional<ScopeId> innermost;
  Location pendingLocation;
  uint32_t depth = 1;
  std::string out;
};

} // namespace

std::string printBody(const Program& program, const ProgramNames& names, const Function& function) {
  return BodyPrinter(program, names, function).printAll();
}

std::string printAddress(const ProgramNames& names, const Operand& operand) {
  if (operand.kind == Operand::Kind::Global)
    return names.globals[GlobalId{operand.id}] + printOffset(operand.value);
  if (operand.kind == Operand::Kind::Function)
    return names.functions[FunctionId{operand.id}] + printOffset(operand.value);
  return "?";
}

std::string printLocation(Location location) {
  return location == Location{} ? "" : fmt::format(" at {}:{}", location.line, location.column);
}

std::string printLayout(uint32_t size, uint32_t alignment, size_t defaultSize) {
  return (size == defaultSize ? "" : fmt::format(" size {}", size)) +
         (alignment == 1 ? "" : fmt::format(" align {}", alignment));
}

} // namespace unwindle::core::text
