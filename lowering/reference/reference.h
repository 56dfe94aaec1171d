#pragma once

// The reference lowering: the core language to LLVM IR, with no C++ front end. It takes the first
// option of every choice, and the order of the text. docs/lowerings.md describes its output.

#include "oracle/machine/code.h"

#include <map>

namespace unwindle::reference {

struct Options {
  /// By their indexes in the program. None means all.
  std::optional<std::vector<uint32_t>> entries = {};
  /// If set, the IR is reshaped into forms that no front end emits.
  std::optional<uint64_t> stressSeed = {};
};

/// What cannot be lowered. It is also thrown, inside the lowering.
struct Refusal {
  std::string what;
  core::Location location = {};
};

struct Lowered {
  std::string text; ///< It has passed LLVM's verifier.
  /// Each of these functions only calls `core.unsupported`, which nothing defines.
  std::map<core::FunctionId, Refusal> refusals;
  /// The entries that reach one.
  std::map<uint32_t, Refusal> unsupported;
};

/// Gives funclets for the MSVC platform, and landing pads for Linux and MinGW.
Lowered lower(const machine::Code& code, const Options& options = {});

/// Completes a program that was read from core text, so that it can be linked for the platform.
/// Throws `InputError` if it is for another one, or if the platform cannot describe its types.
core::Program forPlatform(core::Program program, core::Platform platform);

} // namespace unwindle::reference
