#pragma once

// The statements of the core language. docs/semantics.md gives their meaning in prose.

#include "oracle/core/provenance.h"
#include "oracle/core/scalar.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace unwindle::core {

/// A place in the case's own file. Line 0 means none.
struct Location {
  uint32_t line = 0;
  uint32_t column = 0;
  bool operator==(const Location&) const = default;
};

struct Statement;
using Block = std::vector<Statement>;

// Data

enum class Operation : uint8_t {
  // One operand.
  Copy,
  Convert, ///< To the type of the result register.
  Negate,
  // Two operands of the same type. A shift's count is any integer.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  // The result is a bool.
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  // Pointers.
  Offset,   ///< A pointer plus a signed number of bytes.
  Distance, ///< The bytes between two pointers into one block, as i64.
};

constexpr bool isUnary(Operation operation) { return operation <= Operation::Negate; }
constexpr bool isComparison(Operation operation) {
  return operation >= Operation::Equal && operation <= Operation::LessOrEqual;
}

struct Compute {
  Register result;
  Operation operation;
  Type type; ///< Of `left`.
  Operand left;
  Operand right = {};
  bool operator==(const Compute&) const = default;
};

struct Load {
  Register result;
  Operand address;
  bool operator==(const Load&) const = default;
};

struct Store {
  Type type;
  Operand address;
  Operand value;
  bool operator==(const Store&) const = default;
};

struct Call {
  std::optional<Register> result;
  Operand callee;
  std::vector<Operand> arguments;
  bool operator==(const Call&) const = default;
};

/// What the machine does itself. primitives.h lists the operands of each.
enum class Primitive : uint8_t {
  CopyBytes,
  MoveBytes,
  FillBytes,
  ForgetBytes,
  UnspecifyBytes,
  EndLifetime,
  CompareBytes,
  FindByte,
  StringLength,
  CompareStrings,
  CheckObject,
  SameBlock,
  Protect,
  Allocate,
  AllocateAligned,
  AllocateAutomatic,
  Free,
  FreeSized,
  WasAllocatedAs,
  AllocateException,
  FreeException,
  AdoptException,
  BeginCatch,
  EndCatch,
  CaughtExactly,
  CurrentException,
  RetainException,
  ReleaseException,
  RethrowException,
  UncaughtExceptions,
  RaiseStructured,
  HardwareFault,
  ExceptionCode,
  ExceptionPointers,
  SaveFrame,
  LeaveFrame,
  ResumeFrame,
  DestroyFrame,
  SetTerminate,
  Terminate,
  AtExit,
  AtThreadExit,
  Exit,
  Halt,
  Abort,
  Trap,
  Print,
  Format,
  Write,
};

struct Perform {
  std::optional<Register> result;
  Primitive primitive;
  std::vector<Operand> arguments;
  bool operator==(const Perform&) const = default;
};

// Scopes and cleanups

struct Scope {
  ScopeId id;
  Block body;
  bool operator==(const Scope&) const;
};

/// Gives a slot fresh storage, which ends where a cleanup registered here would run.
struct Live {
  SlotId slot;
  ScopeId owner;
  bool operator==(const Live&) const = default;
};

/// Unwinding for a structured exception runs the first three only in an `asynchronous` function.
enum class RunsOn : uint8_t {
  Normal,
  Unwinding,
  All,
  Always,  ///< On every exit, in any function.
  Finally, ///< Like `Always`. An exception or a jump may leave it, and replaces the exit under way.
};

/// Registers `body` with `owner`, which is any enclosing scope. An exit runs the cleanups of the
/// scopes that it leaves, newest first. It drops those that it passes over only when it arrives, so
/// an exception that interrupts a `return` still finds the returned object's cleanup.
struct Cleanup {
  CleanupId id;
  RunsOn runsOn;
  ScopeId owner;
  Rule rule;
  std::string object; ///< For reports: "'v'", "the temporary T(2)".
  Block body;
  bool operator==(const Cleanup&) const;
};

/// Withdraws a cleanup, if it is registered.
struct Cancel {
  CleanupId cleanup;
  bool operator==(const Cancel&) const = default;
};

// Control

struct If {
  Operand condition;
  Block then;
  Block otherwise;
  bool operator==(const If&) const;
};

/// Repeats until a jump leaves it.
struct Loop {
  Block body;
  bool operator==(const Loop&) const;
};

struct Label {
  LabelId id;
  bool operator==(const Label&) const = default;
};

/// Leaves the scopes that do not hold the label, and the registrations that it jumps back over.
struct Goto {
  LabelId label;
  bool operator==(const Goto&) const = default;
};

struct Return {
  std::optional<Operand> value = {};
  /// The cleanup of a variable that is itself the returned object. This exit passes over it.
  std::optional<CleanupId> spared = {};
  bool operator==(const Return&) const = default;
};

// Exceptions

struct Handler {
  std::optional<TypeId> type; ///< None catches everything.
  /// Receives the address of the caught object, or the value of a caught pointer.
  Register caught;
  Block body; ///< Performs `begin_catch`, and registers `end_catch`.
              /// Runs once the search has chosen this handler, before anything is unwound.
  Block early;
  /// It has no type, and takes only what a `rethrow` raises.
  bool onlyRethrown = false;
  bool operator==(const Handler&) const;
};

struct Try {
  Block body;
  std::vector<Handler> handlers;
  bool operator==(const Try&) const;
};

/// `__try` and `__except`. The search for any exception that would leave `body` runs `filter`, with
/// all frames still in place. Then a positive `verdict` unwinds to `handler`, 0 searches on, and -1
/// returns to where the exception was raised.
struct Guarded {
  Block body;
  Register verdict;
  Block filter;
  Block handler;
  bool operator==(const Guarded&) const;
};

struct Throw {
  TypeId type;
  Operand object;     ///< From `allocate_exception`.
  Operand destructor; ///< A function, or null.
  bool operator==(const Throw&) const = default;
};

struct Rethrow {
  bool operator==(const Rethrow&) const = default;
};

/// An exception that would leave `body` terminates, after any prefix of its unwinding.
struct Wall {
  Block body;
  bool operator==(const Wall&) const;
};

// Latitude

/// The implementation runs one of the options. The first is always possible.
struct Choose {
  /// The one that GCC and Clang both take, where that is known. Core text omits it.
  struct Usual {
    uint32_t option = 0;
    bool operator==(const Usual& /*other*/) const { return true; }
  };
  Latitude latitude;
  std::vector<Block> options;
  Usual usual = {};
  bool operator==(const Choose&) const;
};

/// Runs every child, in any order. Interleaved children may also alternate between statements, and
/// conflicting accesses by two of them are undefined.
struct Unordered {
  bool interleaved;
  std::vector<Block> children;
  bool operator==(const Unordered&) const;
};

/// From here on, the path rests on an unsettled rule.
struct Rely {
  Rule rule;
  bool operator==(const Rely&) const = default;
};

/// The machine cannot go on.
struct Stop {
  enum class Kind : uint8_t {
    Undefined,
    Unsupported,
    Impossible, ///< No implementation could have made the choices that led here.
  };
  Kind kind;
  std::string reason;
  bool operator==(const Stop&) const = default;
};

struct Statement {
  std::variant<Compute, Load, Store, Call, Perform, Scope, Live, Cleanup, Cancel, If, Loop, Label,
               Goto, Return, Try, Guarded, Throw, Rethrow, Wall, Choose, Unordered, Rely, Stop>
      node;
  Location location = {};
  Provenance provenance = {};
  bool operator==(const Statement&) const = default;
};

inline bool Scope::operator==(const Scope&) const = default;
inline bool Cleanup::operator==(const Cleanup&) const = default;
inline bool If::operator==(const If&) const = default;
inline bool Loop::operator==(const Loop&) const = default;
inline bool Handler::operator==(const Handler&) const = default;
inline bool Try::operator==(const Try&) const = default;
inline bool Guarded::operator==(const Guarded&) const = default;
inline bool Wall::operator==(const Wall&) const = default;
inline bool Choose::operator==(const Choose&) const = default;
inline bool Unordered::operator==(const Unordered&) const = default;

} // namespace unwindle::core
