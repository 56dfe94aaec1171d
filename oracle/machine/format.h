#pragma once

#include "oracle/machine/memory.h"

#include <llvm/ADT/ArrayRef.h>

#include <variant>

namespace unwindle::machine {

/// Text, or an address, whose digits only a native run can know.
using Piece = std::variant<std::string, Pointer>;

/// What `printf` writes. `arguments` holds a `Type` and a value for each.
std::vector<Piece> formatPieces(std::string_view format, llvm::ArrayRef<Value> arguments,
                                const Memory& memory, core::Platform platform);

} // namespace unwindle::machine
