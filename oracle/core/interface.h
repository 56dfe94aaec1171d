#pragma once

// What the machine and the native runtime must agree on: how objects cross the interface between a
// case and its environment, and what the environment decides when a path does not say.

#include "oracle/core/platform.h"
#include "oracle/core/scalar.h"

namespace unwindle::core {

constexpr uint64_t allValues = ~uint64_t{0};

/// The bytes that a scalar takes in memory.
constexpr unsigned sizeOn(Platform platform, Type type) {
  return type == Type::Ptr ? pointerSizeOn(platform) : sizeOf(type);
}
/// The type of the offsets in a vtable.
constexpr Type differenceTypeOn(Platform platform) {
  return pointerSizeOn(platform) == 4 ? Type::I32 : Type::I64;
}

/// What the environment puts in a cell of an object that it makes.
enum class Fill : uint8_t {
  Decided,   ///< A number from the path.
  Null,      ///< A null pointer.
  Table,     ///< The address of a vtable.
  Untouched, ///< It cannot be made up: a bit-field, a member of a union.
  Reference, ///< Nor can this, but it can be read.
};

/// Whether the cell appears in events.
constexpr bool isShown(Fill fill, bool showsMemory) {
  return fill == Fill::Decided || (showsMemory && (fill == Fill::Null || fill == Fill::Reference));
}

struct Cell {
  uint32_t offset = 0;
  Type type = Type::I32;
  Fill fill = Fill::Decided;
  uint64_t mask = allValues; ///< The bits that a valid value may have.
  Operand table = {};
  bool isHandle = false; ///< Of a coroutine. It comes to the environment in an object by value.
  bool isConstant = false;
  constexpr bool operator==(const Cell&) const = default;
};

/// The words that a parameter adds to an event are given in order.
enum class ParameterKind : uint8_t {
  Void,
  Scalar,    ///< The value.
  Pointer,   ///< The address.
  Text,      ///< A `const char*`: the address, and the hash of a literal's characters.
  Reference, ///< The address, and the shown cells.
  Object,    ///< A class by value: the address unless it is movable, and the shown cells.
  Built,     ///< A constructor's object: the address unless it is movable.
  Ended,     ///< A destructor's object: the address, and the shown cells.
  Storage,   ///< The result of an allocation function, whose first argument is the size.
  Freed,     ///< The first argument of a deallocation function: the address.
  Hidden,    ///< An argument that only the ABI knows of: nothing.
};

constexpr uint64_t mix(uint64_t seed, uint64_t next) {
  uint64_t bits = (seed ^ next) + 0x9e3779b97f4a7c15 + (seed << 6);
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

constexpr uint64_t hashText(const char* text, uint64_t hash = 0) {
  for (; *text != 0; ++text)
    hash = mix(hash, static_cast<unsigned char>(*text));
  return hash;
}

/// What one call of one callee does.
struct Decision {
  static constexpr uint32_t noThrow = ~uint32_t{0};
  uint32_t thrown = noThrow; ///< A TypeId.
  /// If set, `number` is every number that the call supplies. If not, it is their seed.
  bool fixed = false;
  uint64_t number = 0;
  /// A bit for each cell of the call's `Window` that it gives a new number.
  uint64_t writes = 0;
  /// For an entry's argument: it is the same pointer as the argument with this number, from 1.
  uint32_t repeats = 0;

  constexpr bool throws() const { return thrown != noThrow; }
  constexpr bool operator==(const Decision&) const = default;

  /// The call's `index`th number. Seeded ones are small, so that they meet the constants of a case
  /// and do not overflow its arithmetic.
  constexpr Value value(uint32_t index, Type type, uint64_t mask) const {
    uint64_t bits = mix(number, index);
    uint64_t whole = fixed ? number : (bits >> 8) % ((bits & 1) != 0 ? 4 : 100);
    if (isFloating(type))
      return fromDouble(static_cast<float>(static_cast<int64_t>(whole)));
    return fromBits(type, whole & (type == Type::Bool ? 1 : mask));
  }

  /// Whether a pointer that may be null is. It is only where a path says so.
  constexpr bool isNull() const { return fixed && number == 0; }
  /// Whether the entry is called again. That too is only where a path says so.
  constexpr bool isAffirmed() const { return fixed && number != 0; }
};

/// The decision for the `nth` call of the callee whose key hashes to `key`. It never throws.
constexpr Decision defaultDecision(uint64_t seed, uint64_t key, uint32_t nth) {
  return {.number = mix(mix(seed, key), nth)};
}

/// A path's own word on one call.
struct Override {
  CalleeId callee;
  uint32_t nth; ///< From 1.
  Decision decision;
  constexpr bool operator==(const Override&) const = default;

  constexpr Decision applyTo(Decision seeded) const {
    Decision applied = decision;
    applied.number = decision.fixed ? decision.number : seeded.number;
    return applied;
  }
};

enum class EventKind : uint8_t {
  Call,           ///< Of the callee in the id.
  Output,         ///< One byte, in the low byte of the id. The stream is in the next.
  PrintedAddress, ///< Stands for the bytes of `%p`.
  Return,         ///< The result's words, then the cells of the case's globals.
  Escape,         ///< The hash of the type's name, then the exception's cells.
  LeakReport,     ///< What the entry left behind: one word for each `LeakReport`.
  End,            ///< The id is an `Ending`. One word: the exit status or signal.
  FailedAllocation,
  Memory, ///< Only a record of a native run: what the next event shows of memory.
};

/// Cleanups that make no event show here when they are missed.
enum class LeakReport : uint8_t {
  OpenHandlers,
  UnthrownExceptions,
  HeldGuards,
  BadFrees,
  BadExceptionFrees,
  ClobberedRegisters,
  Allocations,
  Count
};

/// The most that the machine lets a case have in use, and the stack of a native run on Linux.
constexpr uint64_t heapLimit = 64 << 20;
constexpr uint64_t nativeStackSize = 256 << 20;

enum class Ending : uint8_t {
  Exit,
  Terminate,
  Abort,
  Trap,
  Cut,
  Unhandled, ///< Nothing took a structured exception. The word is its code.
  // Only in native runs.
  Circling, ///< Unwinding comes back to one place for ever.
  Crash,
  Timeout,
  // The words of these two may hold a name. Exported folders store these numbers.
  MissingFunction, ///< One that is not modelled, or that the compiler had no reason to emit.
  ForbiddenCall,   ///< A system call that the sandbox stopped.
};

/// Stands for the name of a type where a structured exception escapes. Its code follows.
constexpr uint64_t structuredName = hashText("structured exception");

/// The numbers that a call writes through its `index`th argument start at this one.
constexpr uint32_t firstNumberOf(uint32_t index) { return index << 24; }

/// The size of what the environment supplies for a pointer to `void` or to an incomplete type.
constexpr uint32_t opaqueSize = 256;

/// A path is cut when it is about to make more calls of stubs than this.
constexpr uint32_t callLimit = 1000;

/// The environment holds no more coroutines than this.
constexpr uint32_t coroutineLimit = 1024;

} // namespace unwindle::core
