#pragma once

#include "harness/targets/target.h"

namespace unwindle::check {

/// The hazards that the MSVC target's runtime gets wrong. It is tried on a small case for each.
machine::Hazards flawsOf(targets::Target& target);

/// Why a path that depends on these flaws cannot be judged, and what to do about it.
std::string explainFlaws(machine::Hazards flaws, const targets::Target& target);

/// Such as "a rethrow with no exception".
std::vector<std::string_view> describeHazards(machine::Hazards hazards);

} // namespace unwindle::check
