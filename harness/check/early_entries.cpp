#include "harness/check/early_entries.h"

#include "oracle/core/walk.h"

namespace unwindle::check {

namespace {

/// A stop reason in the start-up function itself concerns the whole file, and not an initialiser.
std::optional<paths::StopReason> stopReasonInInitializer(const ExploredCase& testCase) {
  const core::Program& program = testCase.code.program;
  if (!program.startup || program.entries[0].isMain || isWebAssembly(program.platform) ||
      llvm::any_of(program.functions[*program.startup].body, [](const core::Statement& each) {
        return std::holds_alternative<core::Stop>(each.node);
      }))
    return std::nullopt;
  core::Entry startAlone{.function = *program.startup};
  std::optional<paths::StopReason> stopReason =
      paths::follow(testCase.code, startAlone, {}).stopReason;
  return stopReason && stopReason->status == machine::Status::Unsupported ? stopReason
                                                                          : std::nullopt;
}

} // namespace

std::optional<Case> withEarlyEntries(const ExploredCase& testCase) {
  std::optional<paths::StopReason> stopReason = stopReasonInInitializer(testCase);
  if (!stopReason)
    return std::nullopt;
  Case early = testCase.translated;
  early.skipsStartup = true;
  core::Program& program = early.program;
  program.startup.reset();
  // An optimiser may have run an initialiser at compile time, so nothing that one can change is
  // known.
  auto mayHaveChanged = [&](core::GlobalId id) {
    return !program.globals[id].readOnly &&
           program.globals[id].provider != core::Provider::Environment;
  };
  for (core::GlobalId id : program.globals.ids())
    if (mayHaveChanged(id))
      program.globals[id].shape.reset();
  for (const core::Entry& entry : testCase.code.program.entries)
    if (llvm::any_of(core::reachOf(program, entry).globals, mayHaveChanged))
      program.functions[entry.function].body = {
          {core::Stop{core::Stop::Kind::Unsupported, stopReason->reason}, stopReason->location}};
  return early;
}

} // namespace unwindle::check
