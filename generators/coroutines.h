#pragma once

#include "generators/unit.h"

namespace unwindle::generators {

/// Awaiters, tasks with their promises, and a few coroutines for the entries to await and drive.
void inventCoroutineLibrary(Unit& unit);

} // namespace unwindle::generators
