#include "oracle/tests/random_core.h"

#include "oracle/core/primitives.h"
#include "oracle/core/validate.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>

namespace unwindle::core {
namespace {

using Node = decltype(Statement::node);

class ProgramMaker {
public:
  explicit ProgramMaker(uint64_t seed) : engine(seed) {}

  Program make() {
    // Rows come before their contents, so that they can refer to each other in any order.
    repeat(1, 3, [&] { program.shapes.add({name(), 8 + below(20), alignment(), coin()}); });
    repeat(1, 3, [&] { program.globals.add({uniqueName()}); });
    repeat(1, 3, [&] { program.types.add({uniqueName(), name()}); });
    repeat(1, 5, [&] { program.functions.add({uniqueName()}); });
    for (Shape& shape : program.shapes)
      repeat(0, 3, [&] { shape.cells.push_back(cell(shape.size)); });
    for (Global& global : program.globals)
      fill(global);
    for (ExceptionType& type : program.types)
      fill(type);
    for (FunctionId id : program.functions.ids())
      declare(id);
    for (Function& defined : program.functions)
      if (!defined.stub)
        define(defined);
    if (oneIn(4))
      std::ranges::shuffle(program.entries, engine);
    if (oneIn(4))
      program.callees.add({name(), name()});
    program.needsFreshProcess = coin();
    program.platform = upTo(Platform::Msvc);
    return std::move(program);
  }

private:
  // Dice

  uint32_t below(size_t limit) { return engine() % limit; }
  bool oneIn(uint32_t count) { return below(count) == 0; }
  bool coin() { return oneIn(2); }
  template <class Enum> Enum upTo(Enum last) { return static_cast<Enum>(below(indexOf(last) + 1)); }
  auto pick(const auto& list) { return list[below(std::size(list))]; }
  auto idIn(const auto& table) { return pick(table.ids()); }
  template <class Item> std::optional<Item> maybe(Item item) {
    return coin() ? std::optional(item) : std::nullopt;
  }

  void repeat(uint32_t least, uint32_t most, const auto& action) {
    for (uint32_t count = least + below(most - least + 1); count > 0; --count)
      action();
  }

  std::string name() {
    static const std::string awkward[] = {"",   "a",    "a",   "7",   "a#2", "slot",   "at",
                                          "~T", "arg1", "a-b", "i32", "{",   "// \"\\"};
    if (!oneIn(4))
      return pick(awkward);
    std::string bytes;
    repeat(1, 4, [&] { bytes += static_cast<char>(engine()); });
    return bytes;
  }

  std::string uniqueName() {
    std::string fresh = name();
    while (std::ranges::count(uniqueNames, fresh) != 0)
      fresh += 'x';
    return uniqueNames.emplace_back(fresh);
  }

  Value bits() {
    using Limits = std::numeric_limits<double>;
    static const double floating[] = {-0.0,
                                      0.1,
                                      0.1F,
                                      1e30F,
                                      1e-45F,
                                      3,
                                      Limits::denorm_min(),
                                      -Limits::infinity(),
                                      Limits::quiet_NaN()};
    const Value choices[] = {0,
                             below(3),
                             -Value{below(200)},
                             Value{1} << below(64),
                             engine(),
                             fromDouble(pick(floating))};
    return pick(choices);
  }

  int64_t offset() { return static_cast<int64_t>(bits()); }
  uint64_t mask() { return coin() ? allValues : bits(); }
  uint32_t alignment() { return 1U << below(3); }
  Location location() { return coin() ? Location{} : Location{below(3), below(80)}; }
  Type anyType() { return upTo(Type::Ptr); }

  // Declarations

  Operand symbol() {
    return coin() ? Operand(idIn(program.functions)) : Operand(idIn(program.globals), bits());
  }

  CalleeId callee(const std::string& usualKey) {
    if (!program.callees.empty() && oneIn(6))
      return idIn(program.callees);
    std::string key = oneIn(4) ? name() : usualKey;
    return program.callees.add({oneIn(8) ? name() : key, key});
  }

  Cell cell(uint32_t size) {
    Cell made{below(size - 7), anyType(), upTo(Fill::Untouched), mask()};
    if (made.fill == Fill::Null || made.fill == Fill::Table)
      made.type = Type::Ptr;
    if (made.fill == Fill::Table)
      made.table = symbol();
    made.isHandle = made.type == Type::Ptr && coin();
    return made;
  }

  void fill(Global& global) {
    global.name = coin() ? global.symbol : name();
    global.provider = upTo(Provider::Nobody);
    global.alignment = alignment();
    global.readOnly = coin();
    global.bytes = name();
    global.size = global.bytes.size();
    if (oneIn(3))
      return;
    global.size = 32 + below(8);
    repeat(0, 2, [&] { global.relocations.push_back({below(24), symbol()}); });
    global.shape = maybe(idIn(program.shapes));
    if (global.shape && coin())
      global.callee = callee(global.symbol);
  }

  void fill(ExceptionType& type) {
    type.typeInfo = idIn(program.globals);
    type.shape = idIn(program.shapes);
    type.isPointer = coin();
    type.environmentThrows = coin();
    repeat(0, 2, [&] { type.matches.push_back({idIn(program.types), offset(), offset()}); });
  }

  Parameter param(ParameterKind kind) {
    Parameter made{kind, coin() ? Type::Ptr : anyType(), mask(), {}, coin()};
    if (coin() || kind == ParameterKind::Object || kind == ParameterKind::Built ||
        kind == ParameterKind::Ended) {
      made.shape = idIn(program.shapes);
      made.writable = coin();
    }
    if (oneIn(4))
      made.function = idIn(program.functions);
    made.isThis = oneIn(4);
    made.inMemory = oneIn(4);
    made.skew = below(3);
    made.isAnyValue = oneIn(4);
    made.promiseOffset = below(2) * 16;
    return made;
  }

  Signature signature() {
    Signature made{.result = oneIn(3) ? Parameter{} : param(upTo(ParameterKind::Hidden))};
    if (made.result.kind == ParameterKind::Storage)
      made.parameters.push_back(param(ParameterKind::Scalar));
    repeat(0, 3, [&] {
      ParameterKind kind = upTo(ParameterKind::Hidden);
      made.parameters.push_back(
          param(kind == ParameterKind::Void || coin() ? ParameterKind::Scalar : kind));
    });
    return made;
  }

  void declare(FunctionId id) {
    Function& declared = program.functions[id];
    Signature params = signature();
    FunctionType type = typeOf(params);
    for (Type parameter : type.parameters)
      declared.registers.add(parameter);
    declared.parameterCount = type.parameters.size();
    declared.result = type.result;
    declared.provider = upTo(Provider::Nobody);
    declared.asynchronous = coin();
    if (oneIn(4))
      declared.forwarder = {idIn(program.functions), offset(), offset(), coin()};
    if (oneIn(3)) {
      declared.stub = {callee(declared.symbol), params, coin(), coin(), coin()};
      if (type == FunctionType{{}, Type::Bool})
        program.driver = id;
      return;
    }
    declared.resumable = coin();
    if (type.parameters.empty() && coin())
      program.startup = id;
    for (uint32_t count = oneIn(8) ? 2 : below(2); count > 0; --count) {
      Entry entry{coin() ? declared.symbol : name(), id, params, {}, coin(), location()};
      while (entry.arguments.size() < params.parameters.size())
        entry.arguments.push_back(callee("arg" + std::to_string(entry.arguments.size() + 1)));
      program.entries.push_back(entry);
    }
  }

  // Operands

  Register registerOf(Type type) {
    for (Register id : function->registers.ids())
      if (function->registers[id] == type && oneIn(3))
        return id;
    return function->registers.add(type);
  }

  Operand operand(Type type) {
    if (type == Type::Ptr && coin())
      return coin() ? symbol() : Operand(idIn(function->slots), bits());
    if (coin())
      return registerOf(type);
    return constant(coin() ? bits() : fromBits(type, bits()));
  }

  std::vector<Operand> operands(const std::vector<Type>& types) {
    std::vector<Operand> made;
    made.reserve(types.size());
    for (Type type : types)
      made.push_back(operand(type));
    return made;
  }

  std::optional<Register> result(std::optional<Type> type) {
    return type ? maybe(registerOf(*type)) : std::nullopt;
  }

  // Statements

  /// What a statement may refer to.
  struct Visible {
    std::vector<ScopeId> owners;
    std::vector<LabelId> labels;
    bool mayReturn = true;
    uint32_t depth = 0;
  };

  void define(Function& defined) {
    function = &defined;
    cleanups.clear();
    localIds.resize(2000);
    std::iota(localIds.begin(), localIds.end(), 0);
    std::ranges::shuffle(localIds, engine);
    repeat(1, 3, [&] { defined.slots.add({name(), below(9), alignment()}); });
    repeat(0, 2, [&] { defined.registers.add(anyType()); });
    defined.body = block({});
  }

  uint32_t localId() {
    uint32_t id = localIds.at(localIds.size() - 1);
    localIds.pop_back();
    return id;
  }

  Block block(Visible visible) {
    Block made;
    if (++visible.depth > 4)
      return made;
    std::optional<LabelId> label = maybe(LabelId{localId()});
    if (label)
      visible.labels.push_back(*label);
    repeat(0, 7 - visible.depth, [&] { made.push_back({node(visible), location()}); });
    if (label)
      made.insert(made.begin() + below(made.size() + 1), {Label{*label}, location()});
    return made;
  }

  std::vector<Block> blocks(uint32_t least, const Visible& visible) {
    std::vector<Block> made;
    repeat(least, 3, [&] { made.push_back(block(visible)); });
    return made;
  }

  Compute compute() {
    using enum Operation;
    Operation operation = upTo(Distance);
    Type type = upTo(operation >= Remainder ? Type::U64 : Type::F64);
    if (operation <= Convert || isComparison(operation))
      type = anyType();
    else if (operation >= Offset)
      type = Type::Ptr;
    Type to = type;
    if (isComparison(operation) || (operation == Convert && type == Type::Ptr))
      to = Type::Bool;
    else if (operation == Convert)
      to = upTo(Type::F64);
    else if (operation == Distance)
      to = Type::I64;
    Type right = operation == Offset ? Type::U64 : type;
    if (operation == ShiftLeft || operation == ShiftRight)
      right = upTo(Type::U64);
    return {registerOf(to), operation, type, operand(type),
            isUnary(operation) ? Operand{} : operand(right)};
  }

  Call call() {
    Operand target = coin() ? idIn(program.functions) : operand(Type::Ptr);
    FunctionType type = target.kind == Operand::Kind::Function
                            ? typeOf(program.functions[FunctionId{target.id}])
                            : typeOf(signature());
    return {result(type.result), target, operands(type.parameters)};
  }

  Perform perform() {
    PrimitiveInfo info = oneIn(8) ? describe(Primitive::Print) : pick(allPrimitives());
    Perform made{result(info.result), info.primitive, operands(info.parameters)};
    repeat(0, info.variadic ? 2 : 0, [&] {
      Type type = anyType();
      made.arguments.push_back(constant(indexOf(type)));
      made.arguments.push_back(operand(type));
    });
    return made;
  }

  Scope scope(Visible visible) {
    ScopeId id{localId()};
    visible.owners.push_back(id);
    return {id, block(visible)};
  }

  Cleanup cleanup(const Visible& visible) {
    return {cleanups.emplace_back(CleanupId{localId()}),
            upTo(RunsOn::Finally),
            pick(visible.owners),
            pick(allRules()).rule,
            name(),
            sealedBlock(visible)};
  }

  Block sealedBlock(const Visible& visible) {
    return block({.mayReturn = false, .depth = visible.depth});
  }

  Try attempt(const Visible& visible) {
    Try made{block(visible)};
    repeat(0, 2, [&] {
      made.handlers.push_back({idIn(program.types), registerOf(Type::Ptr), block(visible),
                               coin() ? sealedBlock(visible) : Block()});
    });
    if (coin())
      made.handlers.push_back({std::nullopt, registerOf(Type::Ptr), block(visible), {}, coin()});
    return made;
  }

  Return exit() {
    return {function->result ? std::optional(operand(*function->result)) : std::nullopt,
            cleanups.empty() ? std::nullopt : maybe(pick(cleanups))};
  }

  Node node(Visible visible) {
    Type type = anyType();
    bool owned = !visible.owners.empty();
    switch (below(23)) {
    case 0: return Load{registerOf(type), operand(Type::Ptr)};
    case 1: return Store{type, operand(Type::Ptr), operand(type)};
    case 2: return call();
    case 3: return perform();
    case 4: return owned ? Node(Live{idIn(function->slots), pick(visible.owners)}) : scope(visible);
    case 5: return owned ? Node(cleanup(visible)) : scope(visible);
    case 6: return cleanups.empty() ? Node(scope(visible)) : Cancel{pick(cleanups)};
    case 7: return If{operand(Type::Bool), block(visible), block(visible)};
    case 8: visible.owners.clear(); return Loop{block(visible)};
    case 9: return visible.labels.empty() ? Node(compute()) : Goto{pick(visible.labels)};
    case 10: return visible.mayReturn ? Node(exit()) : compute();
    case 11: return attempt(visible);
    case 12: return Throw{idIn(program.types), operand(Type::Ptr), operand(Type::Ptr)};
    case 13: return Rethrow{};
    case 14: return Wall{block(visible)};
    case 15: return Choose{pick(allLatitudes()).latitude, blocks(1, visible)};
    case 16: visible.labels.clear(); return Unordered{coin(), blocks(0, visible)};
    case 17: return Rely{pick(allRules()).rule};
    case 18: return Stop{upTo(Stop::Kind::Impossible), name()};
    case 19: return scope(visible);
    case 20:
      return Guarded{block(visible), registerOf(Type::I32), sealedBlock(visible), block(visible)};
    default: return compute();
    }
  }

  std::mt19937_64 engine;
  Program program;
  std::vector<std::string> uniqueNames;
  Function* function = nullptr;
  std::vector<uint32_t> localIds;
  std::vector<CleanupId> cleanups;
};

} // namespace

Program randomProgram(uint64_t seed) { return ProgramMaker(seed).make(); }

} // namespace unwindle::core
