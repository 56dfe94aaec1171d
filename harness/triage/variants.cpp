#include "harness/triage/variants.h"

#include "oracle/input_error.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::harness {

using lowering::Compiler;
using lowering::Flags;

Compiler withFlags(const Compiler& compiler, const Flags& flags) {
  Flags added = flags;
  if (compiler.isBackEnd())
    std::erase(added, "-mllvm");
  return compiler.variant(lowering::joinCommand(lowering::withMore(compiler.words(), added)));
}

lowering::Toolchain toolchainOf(const Source& source, const Compiler& compiler) {
  auto configured = compiler.configure(lowering::flagsOf(source));
  if (const auto* failure = std::get_if<lowering::Failure>(&configured))
    throw InputError(compiler.command() + ": " + failure->summary);
  return std::get<lowering::Toolchain>(configured);
}

Profile profileOf(const Source& source, const Compiler& compiler) {
  return toolchainOf(source, compiler).profile;
}

CheckOutcome rehear(const Fault& fault, const Source& source, const Compiler& compiler) {
  try {
    return {fault.method, source, compiler, fault.checkOptions()};
  } catch (const InputError&) {
    // Under this compiler's flags the case may not be valid, or have no such path.
    return {{}, fault.method, source, compiler};
  }
}

ReplayOutcome replay(const Fault& fault, const Source& source, const Compiler& compiler) {
  CheckOutcome checked = rehear(fault, source, compiler);
  if (checked.findLike(fault))
    return ReplayOutcome::Fails;
  return checked.isAllRight() ? ReplayOutcome::Right : ReplayOutcome::NotSettled;
}

bool stillFails(const Fault& fault, const Source& source, const Compiler& compiler) {
  return replay(fault, source, compiler) == ReplayOutcome::Fails;
}

} // namespace unwindle::harness
