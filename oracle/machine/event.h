#pragma once

#include "oracle/core/interface.h"
#include "oracle/core/shared_memory.h"

#include <llvm/ADT/SmallVector.h>

namespace unwindle::machine {

/// What the machine expects of one word of an event.
struct Word {
  enum class Kind : uint8_t {
    Number,
    Address, ///< A `Pointer`, which is compared by identity.
    Anything,
    SameSign,
    Between, ///< The low half of the value is the least, and the high half the most.
    ZeroOr,
    // These stand for no word of a native run, and come last. Two objects that have begun, and not
    // ended, are not at one address.
    Begins,
    Ends,
  };
  Kind kind = Kind::Number;
  core::Value value = 0;
};

struct Event {
  core::EventKind kind;
  uint32_t id = 0;
  llvm::SmallVector<Word, 8> words = {};
  /// See `shared_memory.h`. A native run may show more words after these.
  llvm::SmallVector<Word, 16> memory = {};
};

/// What a word of an event's memory is about.
struct Label {
  enum class Kind : uint8_t { Cell, EscapedCell, Variant, Deallocation, WrongFrees };
  Kind kind;
  /// For a cell that has escaped, the call that was given it.
  core::KnownObject object = {};
  core::Type type = core::Type::U64;
};

} // namespace unwindle::machine
