#include "harness/triage/predicate.h"

#include "harness/triage/signature.h"
#include "oracle/input_error.h"
#include "reports/terminal.h"

namespace unwindle::harness {

Sought lookFor(const std::string& pattern, const Source& source, const std::string& command,
               const std::string& baseline, const Selection& selection) {
  std::optional<lowering::Compiler> compiler;
  try {
    compiler.emplace(command, baseline);
  } catch (const lowering::BadCommand&) {
    throw;
  } catch (const InputError& error) {
    return {Replay::NotSettled, std::string(error.what()) + "\n"};
  }
  Hearing hearing(Method::Run, source, *compiler, selection);
  Sought sought{hearing.isAllRight() ? Replay::Right : Replay::NotSettled,
                reports::describe(hearing.results)};
  for (const Fault& fault : hearing.faults) {
    sought.explanation += "signature: " + fault.signature + "\n";
    if (matchesUnrefined(pattern, fault.signature))
      sought.outcome = Replay::Fails;
  }
  return sought;
}

} // namespace unwindle::harness
