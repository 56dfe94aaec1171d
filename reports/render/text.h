#pragma once

// Pieces of text that every kind of report uses.

#include "oracle/core/statement.h"

#include <fmt/format.h>

#include <map>

namespace unwindle::render {

/// Text from a case or a compiler, with nothing in it that a terminal would act on.
std::string printable(std::string_view text);
/// The same, but lines stay lines.
std::string printableLines(std::string_view text);

/// Such as "1 path" or "2 paths".
std::string counted(uint64_t count, std::string_view noun);
/// Such as "case.cpp:4:5".
std::string place(const std::string& file, core::Location location);

/// Such as "2 agrees, 1 miscompiled".
template <class Kind, class Count> std::string listTally(const std::map<Kind, Count>& tally) {
  std::string text;
  for (auto [kind, count] : tally)
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, nameOf(kind));
  return text;
}

/// A line for each name, the commonest first.
std::string tabulate(const std::map<std::string, unsigned>& counts);

} // namespace unwindle::render
