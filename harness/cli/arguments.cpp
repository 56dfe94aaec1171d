#include "harness/cli/commands.h"
#include "lowering/driver/directives.h"
#include "lowering/driver/discovery.h"
#include "reports/render/terminal.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>

namespace unwindle::cli {

check::CheckOptions Arguments::checkOptions() const {
  return {.budget = paths.value_or(paths::defaultBudget),
          .entries = entries,
          .path = path,
          .inputForm = inputForm,
          .isDifferential = isDifferential};
}

unsigned Arguments::jobCount() const {
  return jobs.value_or(llvm::hardware_concurrency().compute_thread_count());
}

std::string Arguments::baselineOf(size_t index) const {
  if (baselines.size() > 1 && baselines.size() != compilers.size())
    throw InputError("give one --baseline, or one for each -c");
  return baselines.empty() ? "" : baselines[index % baselines.size()];
}

std::vector<driver::Compiler> Arguments::compilersToTest(bool needsIr) const {
  std::vector<driver::Compiler> distinct;
  for (auto [index, command] :
       llvm::enumerate(compilers.empty() ? driver::defaultCommands() : compilers))
    if (std::ranges::count(distinct, command, &driver::Compiler::command) == 0)
      distinct.emplace_back(command, baselineOf(index));
  // Only Clang reads and writes IR.
  needsIr |=
      inputForm.isLowered() || (!files.empty() && llvm::all_of(files, [](const std::string& file) {
        Source named{file};
        return named.isCoreText() || named.isIr();
      }));
  auto isGcc = [](const driver::Compiler& each) { return !each.isClang(); };
  if (compilers.empty() && needsIr && !llvm::all_of(distinct, isGcc))
    std::erase_if(distinct, isGcc);
  return distinct;
}

void Arguments::applyTo(random::CaseOptions& cases) const {
  cases.statements = statements.value_or(cases.statements);
  campaign::nameFeatures(cases, with, without);
  cases.jumpsOutOfFinally |= jumpsOutOfFinally;
  cases.exceptions &= !noExceptions;
  cases.throwingDestructors &= !noThrowingDestructors;
}

void Arguments::applyTo(campaign::Sources& sources) const {
  if (!generatorNames.empty())
    sources.choose(generatorNames);
  else if (!mutated.empty())
    sources.choose({"mutation"});
  if (!mutated.empty())
    sources.mutated = mutated;
  if (exhaustive)
    sources.exhaustive = exhaustive;
}

Source readInput(const std::string& path) {
  auto [source, leftOut] = driver::readWithScript(path);
  if (!leftOut.empty())
    show(render::printable(
             "unwindle: a case may not set these flags of the reproducer's script, so give "
             "those that matter in the compiler command: " +
             llvm::join(leftOut, " ")) +
             "\n",
         stderr);
  return source;
}

void show(std::string_view text, FILE* stream) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

} // namespace unwindle::cli
