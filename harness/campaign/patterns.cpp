#include "harness/campaign/patterns.h"

#include "harness/triage/identity/signature.h"

namespace unwindle::campaign {

constexpr size_t partsUpToSymptom = 4;

bool describes(const known::Bug& bug, const std::string& signature, bool isRefined) {
  return llvm::any_of(bug.signatures, [&](const std::string& pattern) {
    // A flaky crash is never reduced, so it is not the bug that its reduction might have shown.
    if (isRefined || signature.ends_with(triage::flakySuffix))
      return triage::matches(pattern, signature);
    // What is left of `gcc/*+elvis` would excuse every fault that has not been reduced yet, and
    // what is left of a pattern that names no cleanup would excuse every wrong value.
    auto [coarse, needs] = llvm::StringRef(pattern).split('+');
    return (needs.empty() || (coarse.count('/') >= partsUpToSymptom &&
                              !coarse.contains("/evaluation/") && !coarse.contains("/handler/"))) &&
           triage::matchesUnrefined(pattern, signature);
  });
}

bool excuses(const known::Bug& bug, const std::string& compiler, unsigned majorVersion) {
  auto names = [&](const std::string& pattern) { return triage::matches(pattern, compiler); };
  return (bug.compilers.empty() || llvm::any_of(bug.compilers, names)) &&
         (!bug.fixedIn || majorVersion < *bug.fixedIn);
}

} // namespace unwindle::campaign
