#pragma once

#include "generators/random/unit.h"

namespace unwindle::random {

/// Awaiters, tasks with their promises, and a few coroutines for the entries to await and drive.
void inventCoroutineLibrary(Unit& unit);

} // namespace unwindle::random
