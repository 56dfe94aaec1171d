// Checks the statements of one function: their operands, their nesting and their jumps.

#include "oracle/core/validate_body.h"

#include "oracle/core/primitives.h"
#include "oracle/core/spelling.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace unwindle::core {
namespace {

/// A block that a jump may not enter.
struct Region {
  enum class Kind : uint8_t {
    Plain,
    CleanupBody, ///< Or a block that runs during the search for a handler. No jump leaves it.
    FinallyBody,
    Child,       ///< Of an `unordered` that is the outermost of its nest.
    NestedChild, ///< Of any other `unordered`.
  };
  Kind kind;
  uint32_t parent;
};

/// What surrounds a statement.
struct Surroundings {
  uint32_t depth = 0;
  uint32_t loops = 0;
  uint32_t cleanupBodies = 0;
  uint32_t region = 0;
  bool isSealed = false; ///< In a region of the kind `CleanupBody`.
  bool inNest = false;   ///< In a child of an `unordered`, with no scope in between.
};

/// A use of a label or cleanup, which may come before its definition.
struct Use {
  uint32_t id;
  uint32_t region;
  Location location;
};

class BodyChecker : Checker {
public:
  BodyChecker(const Program& program, FunctionId id)
      : Checker(program), function(program.functions[id]) {
    enter({Declaration::Kind::Function, indexOf(id)});
  }

  void checkAll() {
    checkStatements(function.body);
    for (const Use& use : cleanupUses) {
      location = use.location;
      require(cleanups.contains(use.id), "the function has no such cleanup");
    }
    for (const Use& jump : jumps)
      checkJump(jump);
  }

private:
  // Blocks

  void checkStatements(const Block& block) {
    for (const Statement& statement : block) {
      location = statement.location;
      std::visit([this](const auto& node) { check(node); }, statement.node);
    }
  }

  void checkBlock(const Block& block, Surroundings inside) {
    require(++inside.depth <= maxNesting, "blocks nest more than {} deep", maxNesting);
    Location statement = location;
    Surroundings outside = std::exchange(here, inside);
    checkStatements(block);
    here = outside;
    location = statement;
  }

  void checkRegion(const Block& block, Region::Kind kind) {
    Surroundings inside = here;
    inside.region = regions.size();
    regions.push_back({kind, here.region});
    if (kind == Region::Kind::CleanupBody || kind == Region::Kind::FinallyBody) {
      ++inside.cleanupBodies;
      inside.isSealed |= kind == Region::Kind::CleanupBody;
      inside.inNest = false;
    } else if (kind != Region::Kind::Plain) {
      inside.inNest = true;
    }
    checkBlock(block, inside);
  }

  // Operands

  /// A constant has no type: it fits anywhere.
  std::optional<Type> typeOfOperand(const Operand& operand) const {
    switch (operand.kind) {
    case Operand::Kind::Constant:
      require(operand.id == 0, "a constant has no id");
      return std::nullopt;
    case Operand::Kind::Register:
      require(operand.value == 0, "a register takes no offset");
      return row(function.registers, Register{operand.id}, "register");
    case Operand::Kind::Slot: row(function.slots, SlotId{operand.id}, "slot"); break;
    case Operand::Kind::Global:
    case Operand::Kind::Function: checkSymbolOperand(operand); break;
    }
    return Type::Ptr;
  }

  void expect(const Operand& operand, Type needed, std::string_view role) const {
    Type type = typeOfOperand(operand).value_or(needed);
    require(type == needed, "{} must be {}, not {}", role, spell(needed), spell(type));
  }

  void expectArgument(const std::vector<Operand>& arguments, size_t index, Type needed,
                      std::string_view callee) const {
    Type type = typeOfOperand(arguments[index]).value_or(needed);
    require(type == needed, "argument {} of '{}' must be {}, not {}", index + 1, callee,
            spell(needed), spell(type));
  }

  void expectCount(size_t given, size_t needed, std::string_view callee) const {
    require(given == needed, "'{}' takes {} argument{}, not {}", callee, needed,
            needed == 1 ? "" : "s", given);
  }

  void expectResult(std::optional<Register> result, std::optional<Type> type,
                    std::string_view callee) const {
    if (!result)
      return;
    require(type.has_value(), "'{}' has no result", callee);
    expect(*result, *type, "the result");
  }

  // Data

  void check(const Compute& node) {
    expect(node.left, node.type, "the first operand");
    if (isUnary(node.operation))
      require(node.right == Operand{}, "'{}' takes one operand", spell(node.operation));
    require(appliesTo(node.operation, node.type), "'{}' does not apply to {}",
            spell(node.operation), spell(node.type));

    if (node.operation == Operation::Convert) {
      Type to = row(function.registers, node.result, "register");
      require(node.type == Type::Ptr ? to == Type::Bool : to != Type::Ptr,
              "there is no conversion from {} to {}", spell(node.type), spell(to));
      return;
    }
    if (node.operation == Operation::ShiftLeft || node.operation == Operation::ShiftRight) {
      Type count = typeOfOperand(node.right).value_or(Type::I64);
      require(isInteger(count), "a shift count must be an integer, not {}", spell(count));
    } else if (node.operation == Operation::Offset) {
      Type bytes = typeOfOperand(node.right).value_or(Type::I64);
      require(bytes == Type::I64 || bytes == Type::U64, "an offset must be i64 or u64, not {}",
              spell(bytes));
    } else {
      expect(node.right, node.type, "the second operand");
    }
    expect(node.result, resultOf(node), "the result");
  }

  static bool appliesTo(Operation operation, Type type) {
    using enum Operation;
    switch (operation) {
    case Copy:
    case Convert:
    case Equal:
    case NotEqual:
    case Less:
    case LessOrEqual: return true;
    case Negate:
    case Add:
    case Subtract:
    case Multiply:
    case Divide: return type != Type::Ptr;
    case Remainder:
    case And:
    case Or:
    case Xor:
    case ShiftLeft:
    case ShiftRight: return isInteger(type);
    case Offset:
    case Distance: return type == Type::Ptr;
    }
    return false;
  }

  static Type resultOf(const Compute& node) {
    if (isComparison(node.operation))
      return Type::Bool;
    return node.operation == Operation::Distance ? Type::I64 : node.type;
  }

  void check(const Load& node) {
    row(function.registers, node.result, "register");
    expect(node.address, Type::Ptr, "the address");
  }

  void check(const Store& node) {
    expect(node.address, Type::Ptr, "the address");
    expect(node.value, node.type, "the value");
  }

  void check(const Call& node) {
    expect(node.callee, Type::Ptr, "the callee");
    if (node.callee.kind != Operand::Kind::Function) {
      for (const Operand& argument : node.arguments)
        typeOfOperand(argument);
      if (node.result)
        row(function.registers, *node.result, "register");
      return;
    }
    const Function& callee = program.functions[FunctionId{node.callee.id}];
    expectCount(node.arguments.size(), callee.parameterCount, callee.symbol);
    for (uint32_t index = 0; index < callee.parameterCount; ++index)
      expectArgument(node.arguments, index, callee.registers[Register{index}], callee.symbol);
    expectResult(node.result, callee.result, callee.symbol);
  }

  void check(const Perform& node) {
    const PrimitiveInfo& info = describe(node.primitive);
    size_t fixed = info.parameters.size();
    if (!info.variadic || node.arguments.size() < fixed)
      expectCount(node.arguments.size(), fixed, info.name);
    for (size_t index = 0; index < fixed; ++index)
      expectArgument(node.arguments, index, info.parameters[index], info.name);
    for (size_t index = fixed; index < node.arguments.size(); index += 2) {
      std::optional<Type> type = typeNamedBy(node.arguments[index]);
      require(type && index + 1 < node.arguments.size(),
              "the further arguments of '{}' are pairs of a constant type and a value", info.name);
      expectArgument(node.arguments, index + 1, *type, info.name);
    }
    expectResult(node.result, info.result, info.name);
  }

  // Scopes and cleanups

  uint32_t localId(auto id, std::string_view what) const {
    require(indexOf(id) <= maxLocalId, "the number of a {} is at most {}, not {}", what, maxLocalId,
            indexOf(id));
    return indexOf(id);
  }

  void check(const Scope& node) {
    uint32_t id = localId(node.id, "scope");
    require(scopes.try_emplace(id, here).second, "the scope is defined twice");
    Surroundings inside = here;
    inside.inNest = false;
    checkBlock(node.body, inside);
    scopes[id].reset();
  }

  void checkOwner(ScopeId id) const {
    std::optional<Surroundings> owner = scopes.lookup(localId(id, "scope"));
    require(owner.has_value(), "the owner must be a scope that encloses the statement");
    require(owner->cleanupBodies == here.cleanupBodies,
            "the owner must not be outside the cleanup body that the statement is in");
    require(owner->loops == here.loops,
            "a loop lies between the statement and its owner, so registrations could pile up");
  }

  void check(const Live& node) {
    row(function.slots, node.slot, "slot");
    checkOwner(node.owner);
  }

  void check(const Cleanup& node) {
    require(cleanups.insert(localId(node.id, "cleanup")).second, "the cleanup is defined twice");
    checkOwner(node.owner);
    checkRegion(node.body, node.runsOn == RunsOn::Finally ? Region::Kind::FinallyBody
                                                          : Region::Kind::CleanupBody);
  }

  void useCleanup(CleanupId id) {
    cleanupUses.push_back({localId(id, "cleanup"), here.region, location});
  }

  void check(const Cancel& node) { useCleanup(node.cleanup); }

  // Control

  void check(const If& node) {
    expect(node.condition, Type::Bool, "the condition");
    checkBlock(node.then, here);
    checkBlock(node.otherwise, here);
  }

  void check(const Loop& node) {
    Surroundings inside = here;
    ++inside.loops;
    checkBlock(node.body, inside);
  }

  void check(const Label& node) {
    require(labelRegions.try_emplace(localId(node.id, "label"), here.region).second,
            "the label is defined twice");
  }

  void check(const Goto& node) {
    jumps.push_back({localId(node.label, "label"), here.region, location});
  }

  void checkJump(const Use& jump) {
    location = jump.location;
    auto label = labelRegions.find(jump.id);
    require(label != labelRegions.end(), "the function has no such label");
    // A region is numbered after those around it, so the walk outward meets or passes the label's.
    bool splitsNest = false;
    uint32_t region = jump.region;
    for (; region > label->second; region = regions[region].parent) {
      Region::Kind kind = regions[region].kind;
      require(kind != Region::Kind::CleanupBody, "a goto must not leave a cleanup body");
      if (kind == Region::Kind::Child || kind == Region::Kind::NestedChild)
        splitsNest = kind == Region::Kind::NestedChild;
    }
    require(region == label->second, "a goto must not enter a try, a handler, a wall, a cleanup "
                                     "body, an option of choose or a child of unordered");
    require(!splitsNest,
            "a goto that leaves a child of unordered must leave the whole nest of unordered");
  }

  void check(const Return& node) {
    require(!here.isSealed, "a return must not leave a cleanup body");
    require(node.value || !function.result, "the function has a result, so return needs a value");
    require(!node.value || function.result, "the function has no result, so return takes no value");
    if (node.value)
      expect(*node.value, *function.result, "the returned value");
    if (node.spared)
      useCleanup(*node.spared);
  }

  // Exceptions

  void check(const Try& node) {
    checkRegion(node.body, Region::Kind::Plain);
    for (const Handler& handler : node.handlers) {
      if (handler.type)
        row(program.types, *handler.type, "type");
      else
        require(&handler == &node.handlers.back(), "a handler that catches everything comes last");
      require(!handler.type || !handler.onlyRethrown, "a handler for what is rethrown has no type");
      expect(handler.caught, Type::Ptr, "a handler's register");
      checkRegion(handler.early, Region::Kind::CleanupBody);
      checkRegion(handler.body, Region::Kind::Plain);
    }
  }

  void check(const Guarded& node) {
    checkRegion(node.body, Region::Kind::Plain);
    expect(node.verdict, Type::I32, "a filter's register");
    checkRegion(node.filter, Region::Kind::CleanupBody);
    checkRegion(node.handler, Region::Kind::Plain);
  }

  void check(const Throw& node) {
    row(program.types, node.type, "type");
    expect(node.object, Type::Ptr, "the thrown object");
    expect(node.destructor, Type::Ptr, "the destructor");
  }

  void check(const Rethrow&) {}

  void check(const Wall& node) { checkRegion(node.body, Region::Kind::Plain); }

  // Latitude

  void check(const Choose& node) {
    require(!node.options.empty(), "choose needs at least one option");
    for (const Block& option : node.options)
      checkRegion(option, Region::Kind::Plain);
  }

  void check(const Unordered& node) {
    for (const Block& child : node.children)
      checkRegion(child, here.inNest ? Region::Kind::NestedChild : Region::Kind::Child);
  }

  void check(const Rely&) {}
  void check(const Stop&) {}

  const Function& function;
  Surroundings here;
  std::vector<Region> regions = {{Region::Kind::Plain, 0}};
  /// Every scope met so far, with its surroundings while it is open.
  llvm::DenseMap<uint32_t, std::optional<Surroundings>> scopes;
  llvm::DenseSet<uint32_t> cleanups;
  llvm::DenseMap<uint32_t, uint32_t> labelRegions;
  std::vector<Use> cleanupUses;
  std::vector<Use> jumps;
};

} // namespace

void checkBody(const Program& program, FunctionId function) {
  BodyChecker(program, function).checkAll();
}

} // namespace unwindle::core
