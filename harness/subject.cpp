#include "harness/subject.h"

#include "lowering/process.h"
#include "lowering/reference/reference.h"
#include "oracle/input_error.h"
#include "oracle/paths/unused_decisions.h"

#include <fmt/format.h>

namespace unwindle::harness {

namespace {

constexpr uint32_t leastSharedBudget = 4;
constexpr size_t traceBytesKept = 160 << 20;

void requireEntries(const Source& source, const core::Program& program,
                    const Selection& selection) {
  if (program.entries.empty())
    throw NothingToRun(source.path + ": there is nothing to run: define main, or a function with "
                                     "external linkage that is not inline");
  std::vector<std::string_view> names;
  names.reserve(program.entries.size());
  for (const core::Entry& entry : program.entries)
    names.emplace_back(entry.name);
  for (const std::string& wanted : selection.entries)
    if (!llvm::is_contained(names, wanted))
      throw InputError(fmt::format("{}: there is no entry '{}'; the entries are: {}", source.path,
                                   wanted, fmt::join(names, ", ")));
}

} // namespace

Subject::Subject(Source source, Case translated, const Selection& selection)
    : source(std::move(source)), translated(std::move(translated)), code(this->translated.program),
      trustsRuntime(selection.trustsRuntime), trustsEngine(selection.trustsEngine),
      recordsPaths(selection.recordsPaths), skipsRerun(selection.skipsRerun),
      route(selection.route), input(this->source) {
  const core::Program& program = code.program;
  requireEntries(this->source, program, selection);
  std::vector<uint32_t> selected;
  for (auto [index, entry] : llvm::enumerate(program.entries))
    if (selection.entries.empty() || llvm::is_contained(selection.entries, entry.name))
      selected.push_back(index);
  if (selection.path && !selection.mayHaveUnusedDecisions) {
    paths::Path given = paths::parsePath(*selection.path, program);
    std::vector<paths::Path> used;
    used.reserve(selected.size());
    for (uint32_t index : selected)
      used.push_back(paths::withoutUnusedDecisions(code, program.entries[index], given));
    paths::requireAllUsed(given, used, program);
  }
  // Under Wine a process costs as much as a thousand paths, so there the entries share the budget.
  uint32_t budget = selection.budget;
  if (program.needsFreshProcess && core::isWindows(program.platform) && !selected.empty())
    budget = std::max<uint32_t>(budget / selected.size(), std::min(budget, leastSharedBudget));
  reference::Lowered reference;
  if (route.isLowered()) {
    reference = reference::lower(code, {selected, route.stressSeed});
    input = {this->source.path + ".ll", std::move(reference.text)};
  }
  size_t roomForTraces = traceBytesKept;
  for (uint32_t index : selected) {
    lowering::throwIfInterrupted();
    Explored& explored = entries.emplace_back(index, program.entries[index], paths::Exploration{});
    if (auto found = reference.unsupported.find(index); found != reference.unsupported.end()) {
      explored.isLowerable = false;
      explored.exploration.obstacle = {machine::Status::Unsupported,
                                       "in the reference lowering, " + found->second.what,
                                       found->second.location};
    } else if (selection.explores) {
      explored.exploration =
          selection.path
              ? paths::follow(code, explored.entry, paths::parsePath(*selection.path, program))
              : paths::explore(code, explored.entry, budget, roomForTraces);
    }
    for (const machine::EventLog& trace : explored.exploration.traces)
      roomForTraces -= trace.bytes();
  }
}

Source Subject::lowered(const std::vector<uint32_t>& some) const {
  return {input.path, reference::lower(code, {some, route.stressSeed}).text};
}

std::string Route::flags() const {
  if (stressSeed)
    return fmt::format(" --stress {}", *stressSeed);
  return isThroughReference ? " --reference" : "";
}

std::string explain(const paths::Obstacle& obstacle) {
  switch (obstacle.status) {
  case machine::Status::Undefined: return "undefined behaviour: " + obstacle.reason;
  case machine::Status::Unsupported: return obstacle.reason + " is not modelled";
  default: return obstacle.reason;
  }
}

} // namespace unwindle::harness
