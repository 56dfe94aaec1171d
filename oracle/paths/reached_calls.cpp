#include "oracle/paths/reached_calls.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace unwindle::paths {

using machine::Point;
using machine::Role;

namespace {

bool isWrittenCall(const machine::Instruction& instruction) {
  if (instruction.role != Role::Statement || instruction.statement->location.line == 0)
    return false;
  const auto* node = std::get_if<core::Perform>(&instruction.statement->node);
  return node ? node->primitive == core::Primitive::Print
              : std::holds_alternative<core::Call>(instruction.statement->node);
}

} // namespace

void ReachedCalls::add(llvm::ArrayRef<Point> sites) {
  for (Point site : sites)
    isReached[site] = true;
}

bool ReachedCalls::covers(llvm::ArrayRef<Point> sites) const {
  return llvm::all_of(sites, [&](Point site) {
    return isReached[site] || !isWrittenCall(code.instructions[site]);
  });
}

// One call in the source can be several here, some for latitude that exploration never takes.
std::vector<uint32_t> ReachedCalls::missedAfter(Point point) const {
  std::map<std::pair<uint32_t, uint32_t>, bool> places;
  for (; code.instructions[point].role != Role::EndFunction; ++point) {
    const machine::Instruction& instruction = code.instructions[point];
    if (isReached[point] ||
        (isWrittenCall(instruction) && instruction.cleanupBody.end == machine::none))
      places[{instruction.statement->location.line, instruction.statement->location.column}] |=
          isReached[point];
  }
  std::vector<uint32_t> lines;
  for (const auto& [place, reached] : places)
    if (!reached && (lines.empty() || lines.back() != place.first))
      lines.push_back(place.first);
  return lines;
}

} // namespace unwindle::paths
