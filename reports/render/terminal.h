#pragma once

#include "reports/records/result.h"
#include "reports/render/text.h"

namespace unwindle::render {

/// The clause, and what it demands.
std::string citeRule(core::Rule rule);

/// Two traces as lines of equal tokens above each other, cut down to where they differ.
std::pair<std::string, std::string> align(std::span<const std::string> expected,
                                          std::span<const std::string> observed);

std::string describe(const records::Result& result);
/// Compilers that say the same of an entry share one report. A tally comes last.
std::string describe(std::span<const records::Result> results);
std::string describe(const records::Comparisons& changes);
std::string describe(const records::Traces& traces);
std::string describe(std::span<const records::Health> compilers);

} // namespace unwindle::render
