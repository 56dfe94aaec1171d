#pragma once

// A compiler command with other flags, for experiments on a fault.

#include "harness/triage/identity/fault.h"

namespace unwindle::triage {

/// The flags are spelt as for `clang++` and `g++`, and come last.
driver::Compiler withFlags(const driver::Compiler& compiler, const driver::Flags& flags);

/// Throws `InputError` if the compiler does not take the case's flags.
driver::Toolchain toolchainOf(const Source& source, const driver::Compiler& compiler);
Profile profileOf(const Source& source, const driver::Compiler& compiler);

/// Tries the fault's entry and path again.
CheckOutcome recheck(const Fault& fault, const Source& source, const driver::Compiler& compiler);

enum class ReplayOutcome : uint8_t { Fails, Right, NotSettled };

/// `Fails` means in the same way.
ReplayOutcome replay(const Fault& fault, const Source& source, const driver::Compiler& compiler);
bool stillFails(const Fault& fault, const Source& source, const driver::Compiler& compiler);

} // namespace unwindle::triage
