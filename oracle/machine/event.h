#pragma once

#include "oracle/core/interface.h"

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
  };
  Kind kind = Kind::Number;
  core::Value value = 0;
};

struct Event {
  core::EventKind kind;
  uint32_t id = 0;
  llvm::SmallVector<Word, 8> words = {};
};

} // namespace unwindle::machine
