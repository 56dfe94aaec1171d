#include "harness/early_entries.h"

#include "oracle/core/walk.h"

namespace unwindle::harness {

namespace {

/// An obstacle in the start-up function itself concerns the whole file, and not an initialiser.
std::optional<paths::Obstacle> obstacleInInitializer(const Subject& subject) {
  const core::Program& program = subject.code.program;
  if (!program.startup || program.entries[0].isMain || program.platform == core::Platform::Wasm32 ||
      llvm::any_of(program.functions[*program.startup].body, [](const core::Statement& each) {
        return std::holds_alternative<core::Stop>(each.node);
      }))
    return std::nullopt;
  core::Entry startAlone{.function = *program.startup};
  std::optional<paths::Obstacle> obstacle = paths::follow(subject.code, startAlone, {}).obstacle;
  return obstacle && obstacle->status == machine::Status::Unsupported ? obstacle : std::nullopt;
}

} // namespace

std::optional<Case> withEarlyEntries(const Subject& subject) {
  std::optional<paths::Obstacle> obstacle = obstacleInInitializer(subject);
  if (!obstacle)
    return std::nullopt;
  Case early = subject.translated;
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
  for (const core::Entry& entry : subject.code.program.entries)
    if (llvm::any_of(core::reachOf(program, entry).globals, mayHaveChanged))
      program.functions[entry.function].body = {
          {core::Stop{core::Stop::Kind::Unsupported, obstacle->reason}, obstacle->location}};
  return early;
}

} // namespace unwindle::harness
