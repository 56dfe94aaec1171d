#include "harness/triage/identity/variants.h"

#include "harness/check/crashes.h"
#include "harness/triage/identity/signature.h"
#include "oracle/input_error.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::triage {

using driver::Compiler;
using driver::Flags;

Compiler withFlags(const Compiler& compiler, const Flags& flags) {
  Flags added = flags;
  if (compiler.isBackEnd())
    std::erase(added, "-mllvm");
  return compiler.variant(driver::joinCommand(driver::withMore(compiler.words(), added)));
}

driver::Toolchain toolchainOf(const Source& source, const Compiler& compiler) {
  auto configured = compiler.configure(driver::flagsOf(source));
  if (const auto* failure = std::get_if<driver::Failure>(&configured))
    throw InputError(compiler.command() + ": " + failure->summary);
  return std::get<driver::Toolchain>(configured);
}

Profile profileOf(const Source& source, const Compiler& compiler) {
  return toolchainOf(source, compiler).profile;
}

CheckOutcome recheck(const Fault& fault, const Source& source, const Compiler& compiler) {
  try {
    return {fault.method, source, compiler, fault.checkOptions()};
  } catch (const InputError&) {
    // Under this compiler's flags the case may not be valid, or have no such path.
    return {{}, fault.method, source, compiler};
  }
}

ReplayOutcome replay(const Fault& fault, const Source& source, const Compiler& compiler) {
  // This misses a crash on one compile in ten once in 200 times.
  constexpr int triesForFlakyCrash = 50;
  for (int left = fault.signature.ends_with(flakySuffix) ? triesForFlakyCrash : 0; left != 0;
       --left)
    if (check::lookForCrash(source, compiler, "").isFault())
      return ReplayOutcome::Fails;
  CheckOutcome checked = recheck(fault, source, compiler);
  if (checked.findLike(fault))
    return ReplayOutcome::Fails;
  return checked.isAllRight() ? ReplayOutcome::Right : ReplayOutcome::NotSettled;
}

bool stillFails(const Fault& fault, const Source& source, const Compiler& compiler) {
  return replay(fault, source, compiler) == ReplayOutcome::Fails;
}

} // namespace unwindle::triage
