#pragma once

#include "generators/random/body.h"

namespace unwindle::random {

/// Awaiters, tasks with their promises, and a few coroutines for the entries to await and drive.
void inventCoroutineLibrary(Unit& unit);

/// In a coroutine they may be fewer than the case has, so that the statement can await.
Features featuresOfNextStatement(Body& body);

/// In most cases, no element of an aggregate, array or closure awaits.
bool mayAwaitInList(const Body& body);

} // namespace unwindle::random
