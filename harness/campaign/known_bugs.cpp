#include "harness/campaign/known_bugs.h"

#include "harness/campaign/settings.h"
#include "harness/triage/identity/signature.h"

namespace unwindle::campaign {

constexpr size_t partsUpToSymptom = 4;

bool KnownBug::describes(const std::string& signature, bool isRefined) const {
  return llvm::any_of(signatures, [&](const std::string& pattern) {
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

bool KnownBug::excuses(const std::string& compiler, unsigned majorVersion) const {
  auto names = [&](const std::string& pattern) { return triage::matches(pattern, compiler); };
  return (compilers.empty() || llvm::any_of(compilers, names)) &&
         (!fixedIn || majorVersion < *fixedIn);
}

KnownBugs shippedBugs() {
  const char* text =
#include "harness/campaign/shipped_bugs.inc"
      ;
  return parseSettings({"the shipped list of known bugs", text}).known;
}

} // namespace unwindle::campaign
