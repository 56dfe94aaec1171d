#include "harness/check/modes/foreign.h"

#include "harness/check/crashes.h"
#include "harness/check/modes/prove.h"

#include <fmt/format.h>

namespace unwindle::check {

using driver::Compiler;
using driver::Toolchain;
using records::Result;

Results checkForeign(const Source& source, const Compiler& compiler, const Toolchain& toolchain,
                     const CheckOptions& checkOptions) {
  std::string reason =
      fmt::format("the target {} cannot be run here", toolchain.profile.foreignTriple);
  Result whole = lookForCrash(source, compiler, reason);
  if (whole.isFault())
    return {whole};
  Results results;
  if (!whole.hasCompiled || !toolchain.hasModelledIr() || !compiler.isClang()) {
    for (const Result& known : entriesOf(source, checkOptions)) {
      results.push_back(whole);
      std::tie(results.back().entry, results.back().location) =
          std::tie(known.entry, known.location);
    }
    return results;
  }
  for (const records::Proof& proof :
       prove(source, {&compiler, 1},
             {.entries = checkOptions.entries, .seconds = quickProofSeconds})) {
    Result& result = results.emplace_back(records::asResult(proof));
    result.hasCompiled = true;
    if (result.verdict == records::Verdict::Miscompiled)
      continue;
    result.reason =
        reason + "; " +
        (result.verdict == records::Verdict::Agrees ? "its IR is proved right" : result.reason);
    result.verdict = records::Verdict::Inconclusive;
    result.exhaustive = false;
  }
  return results;
}

} // namespace unwindle::check
