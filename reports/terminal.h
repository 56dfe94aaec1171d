#pragma once

#include "reports/result.h"

namespace unwindle::reports {

/// Text from a case or a compiler, with nothing in it that a terminal would act on.
std::string printable(std::string_view text);

/// Two traces as lines of equal tokens above each other, cut down to where they differ.
std::pair<std::string, std::string> align(std::span<const std::string> expected,
                                          std::span<const std::string> observed);

std::string describe(const Result& result);
/// Compilers that say the same of an entry share one report. A tally comes last.
std::string describe(std::span<const Result> results);
std::string describe(const Traces& traces);
std::string describe(std::span<const Health> compilers);
std::string describe(const Campaign& campaign);

} // namespace unwindle::reports
