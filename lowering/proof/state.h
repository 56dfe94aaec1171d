#pragma once

// The state of two programs that run side by side. Control and the targets of pointers are
// concrete, and every number is a term.

#include "lowering/smt/term.h"
#include "oracle/core/primitives.h"
#include "oracle/core/table.h"
#include "oracle/machine/strands.h"

#include <span>

namespace unwindle::proof {

using core::indexOf;
using machine::none;
using machine::Strand;
using smt::Op;
using smt::Term;
using smt::Terms;

/// Where `poison` holds, the bits mean nothing. In the core that is an indeterminate value.
struct Value {
  Term bits = Term::None;
  Term poison = Term::False;
  bool operator==(const Value&) const = default;
};

enum class Space : uint8_t { Dangling = 1, Global, Function, Stack, Heap, Environment };

/// A name for storage. Names are used again, and a pointer that outlives its block is rewritten.
enum class Block : uint32_t { None };

constexpr uint32_t slotLimit = 1U << 16;
constexpr uint32_t depthLimit = 1U << 9;
constexpr Block blockIn(Space space, uint32_t index) { return Block{indexOf(space) << 25 | index}; }
constexpr Block stackBlock(uint32_t depth, uint32_t slot) {
  return blockIn(Space::Stack, (depth * slotLimit) + slot);
}
constexpr Space spaceOf(Block block) { return static_cast<Space>(indexOf(block) >> 25); }
constexpr uint32_t numberOf(Block block) { return indexOf(block) % (1U << 25); }
constexpr uint32_t depthOf(Block block) { return numberOf(block) / slotLimit; }
constexpr uint32_t slotOf(Block block) { return numberOf(block) % slotLimit; }

struct Place {
  Block block = Block::None;
  int64_t offset = 0;

  /// From and to the value of an `Op::Address`.
  static constexpr Place of(uint64_t address) {
    return {Block{static_cast<uint32_t>((address + (1U << 31)) >> 32)},
            static_cast<int32_t>(address)};
  }
  constexpr uint64_t address() const { return (uint64_t{indexOf(block)} << 32) + offset; }
  constexpr Place operator+(int64_t bytes) const { return {block, offset + bytes}; }
};

/// What a cell is, and what its two numbers are.
enum class Kind : uint8_t {
  Register,   ///< A frame's depth, and the register.
  Registered, ///< A frame's depth, and the site of a cleanup. A flag.
  Started,    ///< A stack block whose lifetime has begun. A flag.
  Memory,     ///< A block, and an offset.
  Size, ///< A block on the heap. At index 1, its address, if the low bits of that are open. Index 2
        ///< marks one that is promised to last.
  Carried,  ///< The value of the exit with this index.
  Argument, ///< Of the entry.
  Kept,     ///< A `Kept`.
  Binding,  ///< A left block. It holds the address at which the right side has shown it.
  Occupant, ///< The place of a left object that is built. It holds the right side's address.
  /// The place of a left cell that the environment can reach, and a `WatchedCell`. It holds the
  /// mask.
  Watched,
};

/// The kinds of `State::pairs`, whose owners are left blocks.
constexpr Kind pairKinds[] = {Kind::Binding, Kind::Occupant, Kind::Watched};

struct WatchedCell {
  uint32_t isWritable : 1;
  uint32_t type : 7; ///< A `core::Type`.
  uint32_t offset : 24;
};

enum class Kept : uint8_t { Result, Allocations, ShownAllocations, ExitStatus, Response };

struct Key {
  uint64_t bits = 0;

  constexpr Key(Kind kind, auto owner, uint64_t index = 0)
      : bits(uint64_t{indexOf(kind)} << 60 | uint64_t{indexOf(owner)} << 32 | index) {}
  constexpr Kind kind() const { return static_cast<Kind>(bits >> 60); }
  constexpr uint32_t owner() const { return (bits >> 32) % (1U << 28); }
  constexpr uint32_t index() const { return static_cast<uint32_t>(bits); }
  /// A flag that is not there is false. Any other cell that is not there has no value.
  constexpr bool isFlag() const { return kind() == Kind::Registered || kind() == Kind::Started; }
  constexpr auto operator<=>(const Key&) const = default;
};

struct Cell {
  Key key;
  Value value;
  bool operator==(const Cell&) const = default;
};

class Cells {
public:
  const Value* find(Key key) const;
  void set(Key key, Value value);
  void erase(Key key) { erase(key, Key(key.kind(), key.owner(), uint64_t{key.index()} + 1)); }
  void erase(Key from, Key to);
  void eraseAll(Kind kind, auto owner) { erase(Key(kind, owner), Key(kind, indexOf(owner) + 1)); }
  std::span<const Cell> between(Key from, Key to) const;
  bool operator==(const Cells&) const = default;

  std::vector<Cell> all; ///< In the order of their keys.
};

// The parts of `Control` are hashed as bytes, so every member is 32 bits wide.

/// Who called a function, and so what happens when it is left.
enum class Caller : uint32_t {
  Code,
  Search,   ///< A filter, or what copies a handler's parameter.
  Discard,  ///< The destructor of an exception that a filter has accepted.
  Unwinder, ///< The destructor of an exception whose funclet is left.
  Entry,
  Lifecycle,
  Terminate, ///< A terminate handler.
};

struct Frame {
  enum class Role : uint32_t {
    Body,
    Stub,
    ShownStub,
    ResumedStub,
    ReturningStub,
    ThrowingStub,
    Exit
  };
  uint32_t function; ///< For a stub, its id in the interface's program.
  uint32_t point;
  Caller caller;
  uint32_t owner; ///< The depth of the frame whose slots it uses.
  Role role = Role::Body;
  Block frees = Block::None; ///< An exception, or an object that is being deleted.
  uint32_t strand = none;
  bool operator==(const Frame&) const = default;
};

/// A transfer of control that has something to run on its way.
struct Exit {
  enum class Kind : uint32_t { FallOut, Goto, Return, Unwind, Filtered, Relayed, Doomed };
  Kind kind = Kind::FallOut;
  uint32_t target = none; ///< None leaves the frame.
  uint32_t frame = 0;     ///< Where an unwinding lands.
  uint32_t detail =
      none; ///< The cleanup that a return spares, or the `try` or pad that it ends at.
  Block exception = Block::None;
  uint32_t depth = 0; ///< Of the frame that it has got to.
  uint32_t running = none;

  bool unwinds() const { return kind >= Kind::Unwind; }
  bool operator==(const Exit&) const = default;
};

/// A search for a handler, while it runs code.
struct Search {
  enum class Cause : uint32_t { Throw, Rethrow };
  Block exception;
  Cause cause;
  uint32_t frame;
  uint32_t cursor = none; ///< What it meets next in that frame.
  uint32_t count = 0;     ///< The exits or handlers that it has to do with there.
  /// Frames from this one up were being searched already when the exception was raised.
  uint32_t firstNested = none;
  Exit wall = {}; ///< If it is doomed, the first wall that was passed.
  Exit found = {};
  Block record = Block::None;
  bool operator==(const Search&) const = default;
};

/// A point in one frame: a funclet that has been entered, or the site of a registration.
struct Site {
  uint32_t depth;
  uint32_t point;
  bool operator==(const Site&) const = default;
};

enum class TypeSet : uint32_t {};

struct Exception {
  Block object;
  /// The environment's exception stands for all these types until something tells them apart.
  TypeSet types;
  Block destructor = Block::None;
  uint32_t references = 0;
  uint32_t detail = none; ///< What an ABI's runtime notes of it.
  /// A structured exception has a code, and its object holds its parameters.
  enum class Sort : uint32_t {
    Cxx,
    Structured,
    Continuable,
    ContinuableUntilRethrown
  } sort = Sort::Cxx;
  uint32_t code = core::cxxExceptionCode;

  bool isStructured() const { return sort != Sort::Cxx; }
  bool operator==(const Exception&) const = default;
};

struct Allocation {
  /// The environment reads what is `Shown` at any event, and what is `Returned` only at the end.
  enum class Use : uint32_t { Private, Shown, Returned };
  Block block;
  uint32_t origin; ///< A `core::Origin`.
  Use use = Use::Private;
  /// For storage that a frame made while it ran, the frame's depth.
  uint32_t depth = none;
  uint32_t madeUp = 0;    ///< The bytes that the environment has given values.
  uint32_t alignment = 0; ///< As it was asked for.
  bool operator==(const Allocation&) const = default;
};

struct ExitHandler {
  enum class Scope : uint32_t { Program, Thread };
  Block function;
  Scope scope;
  uint32_t takesArgument = 0;
  Block argument = Block::None;
  int32_t offset = 0;
  bool operator==(const ExitHandler&) const = default;
};

enum class Phase : uint32_t { Starting, InEntry, AfterEntry, Idle, Reentering, Leaving, Exiting };

struct Control {
  Phase phase = Phase::Starting;
  uint32_t startupsRun = 0;
  uint32_t heldGuards = 0;
  uint32_t skippedCleanups = 0; ///< 1 once a structured exception has passed over any.
  uint32_t wrongFrees = 0;      ///< 1 once a block is freed with a size or alignment not its own.
  Block terminateHandler = Block::None;
  std::vector<Frame> frames;
  std::vector<Exit> exits;
  std::vector<Search> searches;
  std::vector<Strand> strands;
  std::vector<Site> funclets;
  std::vector<Exception> exceptions;
  std::vector<Block> inFlight;
  std::vector<Block> caught;
  std::vector<Allocation> heap; ///< In the order of the blocks.
  std::vector<ExitHandler> exitHandlers;
  std::vector<uint32_t> output; ///< The ids of the events that are still to be shown, last first.

  uint64_t hash() const;
  bool isInEntry() const { return phase != Phase::Starting && phase != Phase::Exiting; }
  bool isAt(const Control& other) const { return *this == other; }
  bool operator==(const Control&) const = default;
};

struct SideState : Control {
  Cells cells;
  /// The cleanups that may be registered, oldest first. Their flags tell which are.
  std::vector<Site> registrations;
};

enum class Side : uint8_t { Left, Right };

/// A step in `History`.
enum class HistoryStep : uint32_t { Start };

/// Stands for every concrete state that some values of its variables give, if they meet the facts.
struct State {
  SideState left;
  SideState right;
  Cells pairs;
  std::vector<Term> facts;
  HistoryStep historyStep = HistoryStep::Start;

  SideState& side(Side which) { return which == Side::Left ? left : right; }
  /// The lowest name for the environment's storage that neither side is using.
  Block unusedEnvironmentBlock() const;
};

} // namespace unwindle::proof
