#pragma once

// What an event shows of the memory that the environment can reach, in a program that
// `showsMemory`. The machine, the native runtime and the prover each keep two lists, in the order
// of the trace:
//
// - Named objects: the globals that the entry can reach, and all that the environment supplies. An
//   address in one appears as its name, so no other object can pass for it.
// - Watched cells: those of the named objects, and of each object whose address a stub is given. A
//   native run cannot tell which are live, so it shows them all, and the machine masks the others.
//
// A call shows the variant of its stub if it has one, and then its `Window`. A return, an escape or
// `terminate` shows all watched cells, and then how each named object was freed.

#include "oracle/core/interface.h"

namespace unwindle::core {

constexpr uint32_t namedLimit = 4096;
constexpr uint32_t watchedLimit = 4096;
/// Only so many of an entry's first arguments may be one pointer.
constexpr uint32_t repeatableArguments = 16;

/// An object that both sides know beforehand.
struct KnownObject {
  static constexpr uint64_t tag = 0xee;
  static constexpr uint32_t result = (1 << 20) - 1;

  uint32_t id;  ///< The callee that supplied it, a global, or `result`.
  uint32_t nth; ///< Which call that was. It is 0 for a global.
  uint32_t offset = 0;

  constexpr uint64_t word() const {
    return tag << 56 | uint64_t{id} << 36 | uint64_t{nth % (1 << 12)} << 24 | offset;
  }
  static constexpr bool isIn(uint64_t word) { return word >> 56 == tag; }
  static constexpr KnownObject in(uint64_t word) {
    return {static_cast<uint32_t>(word >> 36) & result,
            static_cast<uint32_t>(word >> 24) % (1 << 12), static_cast<uint32_t>(word) % (1 << 24)};
  }
};

enum class HeapFamily : uint8_t { None, New, NewArray, Malloc };

constexpr bool isCounted(HeapFamily family, bool showsMemory) {
  return family != HeapFamily::None && (showsMemory || family != HeapFamily::Malloc);
}

/// A native run keeps track of at least so many allocations of a path.
constexpr uint32_t countedAllocations = 1 << 17;

/// How a block was obtained or given back. A size or alignment that was not passed is 0.
struct HeapCall {
  HeapFamily family = HeapFamily::None;
  uint64_t size = 0;
  uint64_t alignment = 0;
};

/// The watched cells that an event shows: a run of the first, and a run of the last.
struct Window {
  static constexpr uint32_t firstLimit = 48;
  static constexpr uint32_t lastLimit = 12;

  uint32_t firstEnd = 0;
  uint32_t lastBegin = 0;
  uint32_t lastEnd = 0;

  /// Of `count` cells, `fixed` were there as the entry began, and `earlier` before this call.
  static constexpr Window ofCall(uint32_t fixed, uint32_t earlier, uint32_t count) {
    uint32_t recent = count - fixed > lastLimit ? count - lastLimit : fixed;
    return {fixed < firstLimit ? fixed : firstLimit, recent < earlier ? recent : earlier, count};
  }
  static constexpr Window ofAll(uint32_t count) { return {0, 0, count}; }

  constexpr uint32_t size() const { return firstEnd + lastEnd - lastBegin; }
  constexpr uint32_t operator[](uint32_t position) const {
    return position < firstEnd ? position : lastBegin + position - firstEnd;
  }
  /// `Decision::writes` has a bit for so many.
  constexpr uint32_t writableSize() const { return size() < 64 ? size() : 64; }
};

/// What a call writes to the cell at a position of its window.
constexpr Value writtenValue(const Decision& decision, uint32_t position, Type type,
                             uint64_t mask) {
  return decision.value(firstNumberOf(255) + position, type, mask);
}

/// Whether a stub can keep the address, and read what is there later.
constexpr bool isWatched(ParameterKind kind) {
  return kind == ParameterKind::Pointer || kind == ParameterKind::Reference;
}

/// A pointer may lie past the end of an object, so a native run reads only this far behind one.
constexpr uint32_t pointeeLimit = 256;

constexpr uint32_t watchedBytes(ParameterKind kind) {
  return kind == ParameterKind::Pointer ? pointeeLimit : ~uint32_t{0};
}

} // namespace unwindle::core
