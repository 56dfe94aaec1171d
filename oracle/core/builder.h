#pragma once

#include "oracle/core/primitives.h"
#include "oracle/core/program.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace unwindle::core {

/// The object of a cleanup. Its kind is that of the rule, unless one is given.
struct ObjectName {
  ObjectName(std::string text, std::optional<ObjectKind> kind = {})
      : text(std::move(text)), kind(kind) {}
  ObjectName(const char* text) : text(text) {}
  std::string text;
  std::optional<ObjectKind> kind;
};

/// Writes the body of one function, statement by statement.
class Builder {
public:
  using Emit = llvm::function_ref<void()>;

  explicit Builder(Function& function) : function(function), current(&function.body) {}

  // Given to every statement that is added.
  Location location;
  Provenance provenance;

  template <class Node> void add(Node node) {
    current->push_back({std::move(node), location, provenance});
    provenance.olderLists = provenance.lists;
  }
  void splice(Block block);
  /// What `emit` adds, apart from the current block.
  Block block(Emit emit);

  Register newRegister(Type type) { return function.registers.add(type); }
  LabelId newLabel() { return LabelId{labelCount++}; }
  SlotId newSlot(std::string name, uint32_t size, uint32_t alignment);

  void assign(Register to, Operand from);
  Register copy(Type type, Operand from);
  Operand compute(Operation operation, Type type, Operand left, Operand right = {});
  Operand convert(Type from, Type to, Operand value);
  Operand offset(Operand pointer, int64_t bytes);
  Operand offset(Operand pointer, Operand bytes);
  Operand isNull(Operand pointer);
  Operand unlessNull(Operand pointer, llvm::function_ref<Operand()> convert);
  Operand logicalNot(Operand condition);
  Operand load(Type type, Operand address);
  void store(Type type, Operand address, Operand value) { add(Store{type, address, value}); }
  Operand call(std::optional<Type> result, Operand callee, std::vector<Operand> arguments);
  Operand perform(Primitive primitive, std::vector<Operand> arguments = {});
  void stop(Stop::Kind kind, std::string reason) { add(Stop{kind, std::move(reason)}); }

  /// A scope that nothing needs is left out, unless it is `kept`.
  void scope(llvm::function_ref<void(ScopeId)> body, bool kept = false);
  void live(SlotId slot, ScopeId owner);
  CleanupId cleanup(RunsOn runsOn, ScopeId owner, Rule rule, ObjectName object, Emit body);

  void branch(Operand condition, Emit then, Emit otherwise = [] {});
  /// Runs `body` for as long as `condition` gives true.
  void repeatWhile(llvm::function_ref<Operand()> condition, Emit body);
  void wall(Emit body) { add(Wall{block(body)}); }
  void choose(Latitude latitude, llvm::ArrayRef<Emit> options, uint32_t usual = 0);
  /// A register that is false or true, as the implementation chooses.
  Register chooseFlag(Latitude latitude, bool usual = false);
  void unordered(bool interleaved, std::vector<Block> children);

private:
  Function& function;
  Block* current;
  std::vector<bool> scopeIsOwner;
  uint32_t labelCount = 0;
  uint32_t cleanupCount = 0;
  uint32_t choiceCount = 0;
};

} // namespace unwindle::core
