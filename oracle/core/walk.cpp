#include "oracle/core/walk.h"

namespace unwindle::core {
namespace {

template <class Result, class AnyStatement> std::vector<Result*> blocks(AnyStatement& statement) {
  std::vector<Result*> found;
  auto addAll = [&](auto& list) {
    for (Result& block : list)
      found.push_back(&block);
  };
  std::visit(
      [&](auto& node) {
        if constexpr (requires { node.body; })
          found.push_back(&node.body);
        if constexpr (requires { node.then; })
          found = {&node.then, &node.otherwise};
        if constexpr (requires { node.handlers; })
          for (auto& handler : node.handlers)
            found.insert(found.end(), {&handler.early, &handler.body});
        if constexpr (requires { node.filter; })
          found.insert(found.end(), {&node.filter, &node.handler});
        if constexpr (requires { node.options; })
          addAll(node.options);
        if constexpr (requires { node.children; })
          addAll(node.children);
      },
      statement.node);
  return found;
}

class ReachFinder {
public:
  explicit ReachFinder(const Program& program)
      : program(program), seenFunctions(program.functions.size()),
        seenGlobals(program.globals.size()) {}

  void add(const Operand& operand) {
    if (operand.kind == Operand::Kind::Function && !seenFunctions[operand.id]) {
      seenFunctions[operand.id] = true;
      reach.functions.push_back(FunctionId{operand.id});
    } else if (operand.kind == Operand::Kind::Global && !seenGlobals[operand.id]) {
      seenGlobals[operand.id] = true;
      reach.globals.push_back(GlobalId{operand.id});
      const Global& global = program.globals[GlobalId{operand.id}];
      for (const Relocation& relocation : global.relocations)
        add(relocation.target);
      add(global.shape);
    }
  }

  void add(std::optional<ShapeId> shape) {
    if (shape)
      for (const Cell& cell : program.shapes[*shape].cells)
        add(cell.table);
  }

  void add(const Parameter& param) {
    add(param.shape);
    if (param.function)
      add(*param.function);
  }

  void add(const Signature& signature) {
    for (const Parameter& param : signature.parameters)
      add(param);
    add(signature.result);
  }

  Reach finish() {
    size_t done = 0;
    while (done < reach.functions.size()) {
      const Function& function = program.functions[reach.functions[done++]];
      if (function.stub)
        add(function.stub->signature);
      forEachStatement(function.body, [&](const Statement& statement) {
        for (const Operand& operand : operandsOf(statement))
          add(operand);
      });
    }
    return std::move(reach);
  }

private:
  const Program& program;
  std::vector<bool> seenFunctions;
  std::vector<bool> seenGlobals;
  Reach reach;
};

} // namespace

std::vector<Block*> blocksOf(Statement& statement) { return blocks<Block>(statement); }

std::vector<const Block*> blocksOf(const Statement& statement) {
  return blocks<const Block>(statement);
}

std::vector<Operand> operandsOf(const Statement& statement) {
  using Operands = std::vector<Operand>;
  return std::visit(
      Overloaded{[](const Compute& node) { return Operands{node.left, node.right}; },
                 [](const Load& node) { return Operands{node.address}; },
                 [](const Store& node) { return Operands{node.address, node.value}; },
                 [](const Call& node) {
                   Operands operands = node.arguments;
                   operands.push_back(node.callee);
                   return operands;
                 },
                 [](const Perform& node) { return node.arguments; },
                 [](const If& node) { return Operands{node.condition}; },
                 [](const Return& node) { return node.value ? Operands{*node.value} : Operands{}; },
                 [](const Throw& node) { return Operands{node.object, node.destructor}; },
                 [](const auto&) { return Operands{}; }},
      statement.node);
}

void forEachStatement(const Block& block, llvm::function_ref<void(const Statement&)> visit) {
  for (const Statement& statement : block) {
    visit(statement);
    for (const Block* inner : blocksOf(statement))
      forEachStatement(*inner, visit);
  }
}

bool performs(const Program& program, Primitive primitive) {
  bool found = false;
  for (const Function& function : program.functions)
    forEachStatement(function.body, [&](const Statement& statement) {
      const auto* node = std::get_if<Perform>(&statement.node);
      found |= node && node->primitive == primitive;
    });
  return found;
}

Reach reachOf(const Program& program, const Entry& entry) {
  ReachFinder finder(program);
  finder.add(entry.function);
  finder.add(entry.signature);
  if (program.startup)
    finder.add(*program.startup);
  return finder.finish();
}

Surroundings surroundingsOf(const Program& program, const Entry& entry) {
  Surroundings surroundings;
  if (!program.showsMemory || entry.isMain)
    return surroundings;
  for (GlobalId id : reachOf(program, entry).globals)
    if (const Global& global = program.globals[id]; !global.readOnly && global.shape)
      surroundings.globals.push_back(id);
    else if (!global.readOnly && global.provider == Provider::Case)
      surroundings.hasHiddenState = program.repeater.has_value();
  return surroundings;
}

} // namespace unwindle::core
