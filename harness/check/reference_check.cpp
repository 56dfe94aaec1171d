#include "harness/check/reference_check.h"

#include "harness/check/modes/prove.h"
#include "lowering/ir/module.h"
#include "lowering/proof/core/core_runner.h"
#include "lowering/proof/ir/ir_program.h"
#include "lowering/proof/prover.h"

namespace unwindle::check {

std::optional<std::string> doubtAboutReference(const ExploredCase& testCase,
                                               const ExploredCase::ExploredEntry& entry) {
  auto module = std::get<ir::Module>(ir::Module::read(testCase.lowered({entry.index})));
  proof::Interface interface(testCase.code);
  proof::CoreProgram left(testCase.code, interface);
  proof::IrProgram right(module.get(), interface);
  smt::Engine engine;
  proof::Preferences preferences;
  proof::Conclusion conclusion =
      proof::prove({interface, left, right, entry.entry, quickProofSeconds}, engine, preferences);
  if (conclusion.verdict == proof::Conclusion::Verdict::Proved)
    return std::nullopt;
  if (conclusion.verdict == proof::Conclusion::Verdict::Refuted)
    return std::string(wrongReference);
  return "the reference lowering could not be proved, so the fault may be its own: " +
         conclusion.reason;
}

} // namespace unwindle::check
