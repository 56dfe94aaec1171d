#include "harness/triage/identity/predicate.h"

#include "harness/triage/identity/signature.h"
#include "oracle/input_error.h"
#include "reports/render/terminal.h"

namespace unwindle::triage {

Sought lookFor(const std::string& pattern, const Source& source, const std::string& command,
               const std::string& baseline, const check::CheckOptions& checkOptions) {
  std::optional<driver::Compiler> compiler;
  try {
    compiler.emplace(command, baseline);
  } catch (const driver::BadCommand&) {
    throw;
  } catch (const InputError& error) {
    return {ReplayOutcome::NotSettled, std::string(error.what()) + "\n"};
  }
  CheckOutcome checked(Method::Run, source, *compiler, checkOptions);
  Sought sought{checked.isAllRight() ? ReplayOutcome::Right : ReplayOutcome::NotSettled,
                render::describe(checked.results)};
  for (const Fault& fault : checked.faults) {
    sought.explanation += "signature: " + fault.signature + "\n";
    if (matchesUnrefined(pattern, fault.signature))
      sought.outcome = ReplayOutcome::Fails;
  }
  return sought;
}

} // namespace unwindle::triage
