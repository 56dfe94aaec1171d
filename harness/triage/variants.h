#pragma once

// A compiler command with other flags, for experiments on a fault.

#include "harness/triage/fault.h"

namespace unwindle::harness {

/// The flags are spelt as for `clang++` and `g++`, and come last.
lowering::Compiler withFlags(const lowering::Compiler& compiler, const lowering::Flags& flags);

/// Throws `InputError` if the compiler does not take the case's flags.
lowering::Toolchain toolchainOf(const Source& source, const lowering::Compiler& compiler);
Profile profileOf(const Source& source, const lowering::Compiler& compiler);

/// Tries the fault's entry and path again.
CheckOutcome recheck(const Fault& fault, const Source& source, const lowering::Compiler& compiler);

enum class ReplayOutcome : uint8_t { Fails, Right, NotSettled };

/// `Fails` means in the same way.
ReplayOutcome replay(const Fault& fault, const Source& source, const lowering::Compiler& compiler);
bool stillFails(const Fault& fault, const Source& source, const lowering::Compiler& compiler);

} // namespace unwindle::harness
