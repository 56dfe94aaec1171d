#pragma once

// Whether a compiler command leaves the oracle's rules in force.

#include "lowering/driver/compiler.h"
#include "lowering/driver/options.h"

namespace unwindle::driver {

/// Throws `InputError` if the words name an input or an output.
void requireNoFiles(const Flags& words, bool isBackEnd);

/// Throws `InputError` if an option would make a right compiler look wrong.
void requireModelled(const std::string& command, const Options& options, core::Platform platform);

/// Those that the user says change nothing in what a case must do.
Flags vouchedFlags();
/// Why a command with an unknown setting is not blamed.
std::string excuseFor(const std::string& setting);

/// The first setting whose effect is not known. It may run the compiler, so it is for a blame only.
std::optional<std::string> unknownSettingIn(const Flags& words, const DriverReport& report,
                                            Family family, core::Platform platform);

} // namespace unwindle::driver
