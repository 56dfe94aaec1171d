#include "oracle/paths/unused_decisions.h"

#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>

namespace unwindle::paths {

using machine::Machine;
using machine::Status;

namespace {

constexpr size_t choiceLimit = 20'000;

class UseWatcher final : public machine::Observer {
public:
  explicit UseWatcher(const Path& path) : unused(path.overrides), path(path) {}

  bool see(const machine::Event& /*event*/, const Machine& /*state*/) override {
    return !unused.empty();
  }

  core::Decision decide(const machine::Question& question, const Machine& state) override {
    const machine::Code& code = state.loadedCode();
    core::Decision decision = path.decide(code, question.callee, question.nth);
    bool hasEffect = decision.throws()
                         ? code.program.types[core::TypeId{decision.thrown}].mayComeFrom(
                               question.mayThrow, question.mayRaise)
                         : question.supplies || question.suppliesMore;
    // A bool would drop all but the lowest bit.
    if (question.supplies && question.supplies->type == core::Type::Bool && decision.fixed &&
        decision.number > 1)
      hasEffect = false;
    if (decision.writes != 0 || decision.repeats != 0)
      hasEffect = question.allows(decision);
    if (question.kind == machine::Question::Kind::Allocation)
      hasEffect &= decision.isNull();
    if (hasEffect)
      std::erase_if(unused, [&](const core::Override& given) {
        return given.callee == question.callee && given.nth == question.nth &&
               given.applyTo(decision) == decision;
      });
    return decision;
  }

  std::vector<core::Override> unused;

private:
  const Path& path;
};

} // namespace

Path withoutUnusedDecisions(const machine::Code& code, const core::Entry& entry, Path path) {
  UseWatcher watcher(path);
  std::vector<Machine> waiting(1, Machine(code));
  waiting[0].start(entry);
  llvm::DenseSet<uint64_t> seen;
  while (!waiting.empty() && !watcher.unused.empty()) {
    Machine state = std::move(waiting.back());
    waiting.pop_back();
    Status status = state.run(watcher);
    if (status == Status::Unsupported || status == Status::OverLimit || seen.size() > choiceLimit)
      return path;
    if (status == Status::Choosing && seen.insert(state.fingerprint() >> 1).second)
      for (uint32_t option = state.choice().options; option-- != 0;)
        waiting.emplace_back(state).choose(option);
  }
  std::erase_if(path.overrides, [&](const core::Override& given) {
    return llvm::is_contained(watcher.unused, given);
  });
  return path;
}

void requireAllUsed(const Path& given, std::span<const Path> used, const core::Program& program) {
  for (const core::Override& decision : given.overrides)
    if (llvm::none_of(
            used, [&](const Path& path) { return llvm::is_contained(path.overrides, decision); }))
      throw InputError(fmt::format("bad path at '{}': no permitted execution uses this decision; "
                                   "there is no such call, or it cannot do that",
                                   printPath({0, {decision}}, program)));
}

} // namespace unwindle::paths
