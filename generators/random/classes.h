#pragma once

// Each class is made of those before it. Its definition goes into the unit's text.

#include "generators/random/body.h"

namespace unwindle::random {

/// The first can be caught, and the second has a destructor that throws, if any may.
void inventTracedClasses(Unit& unit);
/// One whose constructors and destructor are defined in the file.
const Class& inventCompositeClass(Unit& unit);
const Class& inventAggregate(Unit& unit);

// What the three have in common.

/// Does nothing if no class fits.
void addBase(Unit& unit, Class& type);
/// An object, or an array of them.
Member& addMember(Unit& unit, Class& type);
/// Returns roughly the most events in it.
unsigned addDefaultInitialiser(Unit& unit, Member& member, bool hasTemporaries);
/// Each has a different number of parameters, so no call is ambiguous.
void chooseConstructors(Unit& unit, Class& type, unsigned count);
const char* destructorSpecifier(const Class& type);
const char* perhapsNoexcept(Random& random, unsigned chance);
/// Adds what any class may have to `functions`, and defines the class.
const Class& define(Unit& unit, Class type, const std::string& functions);

} // namespace unwindle::random
