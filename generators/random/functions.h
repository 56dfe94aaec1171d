#pragma once

#include "generators/random/unit.h"

namespace unwindle::random {

/// A function with `__try` can call the last two, which take and return only numbers.
enum class Helper { Any, Coroutine, Scalar, Structured };

/// The undefined functions on scalars that every case has. Productions count on finding a function
/// of each scalar result that takes only a tag.
void declareBasicFunctions(Unit& unit);
/// Undefined functions that take the class, and that return it if it is traced.
void declareFunctionsOn(Unit& unit, const Class& type);
/// A small function, for later ones to call.
void defineHelper(Unit& unit, Helper kind = Helper::Any);
void defineGlobal(Unit& unit);
void defineEntry(Unit& unit, unsigned index);

} // namespace unwindle::random
