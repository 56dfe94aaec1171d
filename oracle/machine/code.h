#pragma once

// A core program laid out as one array, so that a point of control is a number and a scope is a
// range of numbers.

#include "oracle/core/program.h"
#include "oracle/core/walk.h"
#include "oracle/machine/memory.h"

#include <llvm/ADT/STLExtras.h>
#include <map>

namespace unwindle::machine {

/// An index into `Code::instructions`.
using Point = uint32_t;
constexpr uint32_t none = ~uint32_t{0};

struct Range {
  Point begin = 0;
  Point end = none;
  bool contains(Point point) const { return begin <= point && point < end; }
};

/// What an instruction does. All but the first come from the end of a block.
enum class Role : uint8_t {
  Statement,
  Jump,
  EndScope,
  EndCleanup,
  EndSearch,
  EndChild,
  EndFunction,
  Stub
};

/// These do nothing when they are reached, since the layout has turned them into points.
template <class Node>
constexpr bool isStructure = llvm::is_one_of<Node, core::Scope, core::Loop, core::Label, core::Try,
                                             core::Guarded, core::Wall>::value;

struct Instruction {
  const core::Statement* statement = nullptr; ///< For an end, the statement that it ends.
  Role role = Role::Statement;
  /// It does nothing: a structure, or the end of a scope that owns no registration.
  bool isStructure = false;
  /// Another strand may go first.
  bool yields = false;
  /// An access that may be unsequenced with a store.
  bool mayRace = false;
  /// It starts the handler of a `guarded`, which reads a register that the filter sets.
  bool startsInformedHandler = false;
  /// Where a jump, `goto` or false `if` goes; the point after a cleanup's body; the cleanup that a
  /// `cancel` or `return` names; or the index in `Code::branches` of a node with several blocks.
  uint32_t target = none;
  uint32_t guard = none;  ///< The innermost, in `Code::guards`.
  uint32_t child = none;  ///< The innermost, in `Code::children`.
  Range owner = {};       ///< Of a registration.
  Range cleanupBody = {}; ///< The innermost one around this instruction.
};

/// A `try`, `guarded`, wall or cleanup's body: what an exception meets on its way out.
struct Guard {
  Point point;
  uint32_t outer;
};

/// A child of an `unordered`.
struct Child {
  Point group;
  Range range;
  /// The child that the group is directly in. A scope in between starts a new nest.
  uint32_t outer;
  bool interleaved;
};

struct Code {
  /// The program must be valid, and must outlive this.
  explicit Code(const core::Program& program);

  /// Whether two points are in different children of an interleaved `unordered`.
  bool areUnsequenced(Point first, Point second) const;
  /// Of the cleanup at `site`.
  Range bodyOf(Point site) const { return {site + 1, instructions[site].target}; }
  /// The child with all its siblings.
  Range groupOf(uint32_t child) const {
    Point group = children[child].group;
    return {group + 1, branches[instructions[group].target].back()};
  }

  struct Body {
    Point start;
    /// Outside its range a register holds nothing that will be read.
    std::vector<Range> registerRanges;
    /// Those whose `live` a jump may skip.
    std::vector<core::SlotId> skippableSlots = {};
  };

  const core::Program& program;
  std::vector<Instruction> instructions;
  core::Table<core::FunctionId, Body> bodies;
  /// The start of each handler, option or child. A group's list ends with the point after it. After
  /// the handlers comes the start of the early block or filter of each.
  std::vector<std::vector<Point>> branches;
  std::vector<Guard> guards;
  std::vector<Child> children;

  Memory initialMemory;
  std::vector<Pointer> globalAddresses;
  core::Table<core::CalleeId, uint64_t> keyHashes;
  std::vector<core::GlobalId> decidedGlobals;
  std::vector<core::GlobalId> observedGlobals;
  std::map<core::FunctionId, core::Surroundings> surroundings; ///< Of each entry, and of start-up.
  bool replacesHeap = false;
};

} // namespace unwindle::machine
