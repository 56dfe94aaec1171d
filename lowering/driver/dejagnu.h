#pragma once

#include "lowering/driver/flags.h"

namespace unwindle::driver {

/// What DejaGnu would do with one of GCC's tests on x86-64 Linux.
struct DejaGnuTest {
  Flags options = {};
  /// Of those that it would be run under, the nearest to C++17, as in `-std=gnu++17`. Empty if it
  /// would not be run.
  std::string standard = {};
};

/// `needsCoroutines` leaves out the standards before C++20.
DejaGnuTest readDejaGnuTest(llvm::StringRef text, bool needsCoroutines);

} // namespace unwindle::driver
