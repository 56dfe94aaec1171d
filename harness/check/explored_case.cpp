#include "harness/check/explored_case.h"

#include "lowering/reference/reference.h"
#include "lowering/system/process.h"
#include "oracle/input_error.h"
#include "oracle/paths/unused_decisions.h"

#include <fmt/format.h>

namespace unwindle::check {

namespace {

constexpr uint32_t leastSharedBudget = 4;
constexpr size_t traceBytesKept = 160 << 20;

void requireEntries(const Source& source, const core::Program& program,
                    const CheckOptions& checkOptions) {
  if (program.entries.empty())
    throw NothingToRun(source.path + ": there is nothing to run: define main, or a function with "
                                     "external linkage that is not inline");
  std::vector<std::string_view> names;
  names.reserve(program.entries.size());
  for (const core::Entry& entry : program.entries)
    names.emplace_back(entry.name);
  for (const std::string& wanted : checkOptions.entries)
    if (!llvm::is_contained(names, wanted))
      throw InputError(fmt::format("{}: there is no entry '{}'; the entries are: {}", source.path,
                                   wanted, fmt::join(names, ", ")));
}

} // namespace

ExploredCase::ExploredCase(Source source, Case translated, const CheckOptions& checkOptions)
    : source(std::move(source)), translated(std::move(translated)), code(this->translated.program),
      inputForm(checkOptions.inputForm), input(this->source) {
  const core::Program& program = code.program;
  requireEntries(this->source, program, checkOptions);
  std::vector<uint32_t> selected;
  for (auto [index, entry] : llvm::enumerate(program.entries))
    if (checkOptions.entries.empty() || llvm::is_contained(checkOptions.entries, entry.name))
      selected.push_back(index);
  if (checkOptions.path && !checkOptions.mayHaveUnusedDecisions) {
    paths::Path given = paths::parsePath(*checkOptions.path, program);
    std::vector<paths::Path> used;
    used.reserve(selected.size());
    for (uint32_t index : selected)
      used.push_back(paths::withoutUnusedDecisions(code, program.entries[index], given));
    paths::requireAllUsed(given, used, program);
  }
  // Under Wine a process costs as much as a thousand paths, so there the entries share the budget.
  uint32_t budget = checkOptions.budget;
  if (program.needsFreshProcess && core::isWindows(program.platform) && !selected.empty())
    budget = std::max<uint32_t>(budget / selected.size(), std::min(budget, leastSharedBudget));
  reference::Lowered reference;
  if (inputForm.isLowered()) {
    reference = reference::lower(code, {selected, inputForm.stressSeed});
    input = {this->source.path + ".ll", std::move(reference.text)};
  }
  size_t roomForTraces = traceBytesKept;
  for (uint32_t index : selected) {
    system::throwIfInterrupted();
    ExploredEntry& explored =
        entries.emplace_back(index, program.entries[index], paths::Exploration{});
    if (auto found = reference.unsupported.find(index); found != reference.unsupported.end()) {
      explored.isLowerable = false;
      explored.exploration.stopReason = {machine::Status::Unsupported,
                                         "in the reference lowering, " + found->second.what,
                                         found->second.location};
    } else if (checkOptions.explores) {
      explored.exploration =
          checkOptions.path
              ? paths::follow(code, explored.entry, paths::parsePath(*checkOptions.path, program))
              : paths::explore(code, explored.entry, budget, roomForTraces);
    }
    for (const machine::EventLog& trace : explored.exploration.traces)
      roomForTraces -= trace.bytes();
  }
}

Source ExploredCase::lowered(const std::vector<uint32_t>& some) const {
  return {input.path, reference::lower(code, {some, inputForm.stressSeed}).text};
}

std::string InputForm::flags() const {
  if (stressSeed)
    return fmt::format(" --stress {}", *stressSeed);
  return isThroughReference ? " --reference" : "";
}

std::string explain(const paths::StopReason& stopReason) {
  switch (stopReason.status) {
  case machine::Status::Undefined: return "undefined behaviour: " + stopReason.reason;
  case machine::Status::Unsupported: return stopReason.reason + " is not modelled";
  default: return stopReason.reason;
  }
}

} // namespace unwindle::check
