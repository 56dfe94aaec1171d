#pragma once

#include "generators/unit.h"

namespace unwindle::generators {

/// Classes whose every construction and destruction is one event. The first can be caught, so there
/// is always a class whose destructor does not throw.
void inventTracedClasses(Unit& unit);
/// A class with earlier ones as its bases and members, and with generated constructors.
const Class& inventCompositeClass(Unit& unit);

} // namespace unwindle::generators
