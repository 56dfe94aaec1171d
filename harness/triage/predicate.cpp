#include "harness/triage/predicate.h"

#include "harness/triage/signature.h"
#include "oracle/input_error.h"
#include "reports/terminal.h"

namespace unwindle::harness {

Sought lookFor(const std::string& pattern, const Source& source, const std::string& command,
               const std::string& baseline, const CheckOptions& checkOptions) {
  std::optional<lowering::Compiler> compiler;
  try {
    compiler.emplace(command, baseline);
  } catch (const lowering::BadCommand&) {
    throw;
  } catch (const InputError& error) {
    return {ReplayOutcome::NotSettled, std::string(error.what()) + "\n"};
  }
  CheckOutcome checked(Method::Run, source, *compiler, checkOptions);
  Sought sought{checked.isAllRight() ? ReplayOutcome::Right : ReplayOutcome::NotSettled,
                reports::describe(checked.results)};
  for (const Fault& fault : checked.faults) {
    sought.explanation += "signature: " + fault.signature + "\n";
    if (matchesUnrefined(pattern, fault.signature))
      sought.outcome = ReplayOutcome::Fails;
  }
  return sought;
}

} // namespace unwindle::harness
