#pragma once

// What each option of GCC and Clang does to the behaviour that a case must have.

#include "lowering/driver/options.h"

namespace unwindle::driver {

enum class Effect : uint8_t {
  Harmless,    ///< A right compiler still gives a permitted trace.
  Language,    ///< The oracle reads the case with it.
  InexactMath, ///< Floating-point results are not judged.
  Refused,     ///< It changes the language or the ABI in a way that is not modelled.
  Unknown,     ///< The compiler is not blamed for a wrong trace, or for a refusal.
};

/// Of an option as it reaches a front end.
Effect effectOf(const Option& option, core::Platform platform);

/// The options of the language, as Clang's driver takes them.
Flags languageFlagsOf(const Options& options, bool isC);

/// Of an option as it reaches the linker.
Effect effectOnLinkOf(const Option& option);

} // namespace unwindle::driver
