#pragma once

#include "lowering/proof/state.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include <deque>

namespace unwindle::proof {

/// What both sides share of the world: the undefined functions, the exception types and the
/// globals. They are those of one core program, and the other side finds them by symbol.
class Interface {
public:
  /// What the program was made from. One from IR has only the declarations, and knows no sizes.
  enum class Source : uint8_t { Case, Module, TwoModules };

  /// The code must outlive this.
  explicit Interface(const machine::Code& code, Source source = Source::Case);

  bool isOfIr() const { return source != Source::Case; }
  /// The environment then does all that IR allows, and not only what a native run's does.
  bool isBetweenModules() const { return source == Source::TwoModules; }

  /// The block of a function or global, or none.
  Block blockOf(llvm::StringRef symbol) const { return blocks.lookup(symbol); }
  /// The same, for an operand of the program.
  static Block blockOfSymbol(const core::Operand& symbol) {
    return blockIn(symbol.kind == core::Operand::Kind::Function ? Space::Function : Space::Global,
                   symbol.id);
  }
  const core::Stub* stubAt(Block block) const;
  const core::Global* globalAt(Block block) const;
  /// Whether both sides must mean this very block when they show its address.
  bool isNamed(Block block) const;
  bool hasMovableResult(const core::Entry& entry) const {
    const core::Parameter& result = entry.signature.result;
    return result.kind == core::ParameterKind::Object && program.shapes[*result.shape].movable;
  }

  std::optional<core::TypeId> typeWithInfo(llvm::StringRef symbol) const;
  /// The type of a handler. Faults unless the environment has been told to try it.
  core::TypeId handlerWithInfo(llvm::StringRef symbol) const;
  const core::Match* matchOf(core::TypeId thrown, core::TypeId handler) const;
  /// What an `operator new` that fails throws, if one may.
  std::optional<core::TypeId> allocationFailure() const;

  const machine::Code& code;
  const core::Program& program;
  /// What the environment may throw: C++ types, and structured exceptions.
  std::vector<core::TypeId> thrownTypes;
  std::vector<core::TypeId> raisedTypes;

private:
  Source source;
  llvm::StringMap<Block> blocks;
  llvm::StringMap<core::TypeId> typesByInfo;
  llvm::DenseSet<core::TypeId> handled;
};

/// Gives each set of types one number.
class TypeSets {
public:
  TypeSet of(const std::vector<core::TypeId>& types);
  const std::vector<core::TypeId>& operator[](TypeSet set) const { return sets[indexOf(set)]; }

private:
  std::deque<std::vector<core::TypeId>> sets;
};

} // namespace unwindle::proof
