// A reduced case needs all that is left of it: the reducer has taken out each part in turn, and the
// fault went away. So a fault is that of a listed case if this build fails that case in the same
// way, the fault's case holds all of its trigger, and it needs no other construct.

#include "harness/triage/identity/reproducers.h"

#include "harness/triage/blame/blame.h"
#include "harness/triage/identity/constructs.h"
#include "harness/triage/identity/signature.h"
#include "lowering/driver/diagnostics.h"
#include "oracle/input_error.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::triage {

using driver::Compiler;
using records::Verdict;

namespace {

/// A message that names a check of the compiler's says more than a signal does.
bool namesItsPlace(const records::Result& result) {
  driver::Crash crash = driver::readCrash(result.compilerOutput);
  return result.verdict == Verdict::Rejected || crash.isAssertion || !crash.frames.empty() ||
         crash.assertion.starts_with("in ");
}

bool isSameBug(const Fault& fault, const Source& reduced, const Fault& listed,
               const Source& reproducer, const Compiler& compiler) {
  if (unrefined(fault.signature) != listed.signature || fault.method != listed.method)
    return false;
  syntax::Tree found = syntax::read(reduced, profileOf(reduced, compiler));
  syntax::Tree wanted = syntax::read(reproducer, profileOf(reproducer, compiler));
  if (!std::ranges::includes(operationsIn(found, false), operationsIn(wanted, true)))
    return false;
  if (fault.result.differences.empty() && namesItsPlace(fault.result))
    return std::ranges::includes(constructsIn(found), constructsIn(wanted));
  if (!std::ranges::includes(operationsIn(wanted, false), operationsIn(found, false)))
    return false;
  std::string signature = refinedSignatureOf(fault, reduced, compiler);
  // Any pass can give any symptom.
  return signature == refinedSignatureOf(listed, reproducer, compiler) &&
         (!llvm::is_contained(llvm::split(signature, '+'), "optimised") ||
          blame(reduced, compiler, fault).pass == blame(reproducer, compiler, listed).pass);
}

std::vector<Fault> faultsOf(const known::Bug& bug, const Source& reproducer,
                            const Compiler& compiler, const Source& beside,
                            const check::KnownBugs& known) {
  std::vector<Fault> faults =
      CheckOutcome(known.reproduce(bug, reproducer, compiler, beside).results, Method::Run,
                   reproducer, compiler)
          .faults;
  std::erase_if(faults, std::mem_fn(&Fault::isKnown));
  return faults;
}

const known::Bug* bugWithCaseLike(const Fault& fault, const Source& reduced,
                                  const Compiler& compiler, const check::KnownBugs& known) {
  unsigned majorVersion = toolchainOf(reduced, compiler).majorVersion;
  for (const known::Bug& bug : known.bugs) {
    if (!bug.isFor(compiler.familyName(), majorVersion) || (compiler.baseline() && bug.isShipped) ||
        !mayFailAs(bug, fault.signature))
      continue;
    // What a model does not explain is not its bug, however like the model's case it looks.
    for (const Source& reproducer : llvm::drop_begin(bug.cases, bug.model ? 1 : 0))
      for (const Fault& listed : faultsOf(bug, reproducer, compiler, reduced, known))
        if (isSameBug(fault, reduced, listed, reproducer, compiler))
          return &bug;
  }
  return nullptr;
}

} // namespace

bool mayFailAs(const known::Bug& bug, std::string_view signature) {
  // The functions of a crash differ between machines, and most bugs are those of any target.
  auto wayOf = [](llvm::StringRef each) {
    llvm::StringRef way = unrefined(each.drop_front(signaturePrefixIn(each).size()));
    return way.starts_with("crash/") ? way.rsplit('/').first : way;
  };
  return (bug.failsAs.empty() && !bug.isShipped) ||
         llvm::is_contained(llvm::map_range(bug.failsAs, wayOf), wayOf(signature));
}

Replay identify(const Fault& fault, const Source& reduced, const Compiler& compiler,
                const check::KnownBugs& known) {
  Replay done{replay(fault, reduced, compiler)};
  if (done.outcome != ReplayOutcome::Fails || fault.method != Method::Run)
    return done;
  check::CheckOptions options = fault.checkOptions();
  options.known = known.shared_from_this();
  try {
    std::optional<Fault> again =
        CheckOutcome(Method::Run, reduced, compiler, options).findLike(fault);
    if (again && again->isKnown())
      for (const records::ListedBug& bug : again->result.differences[0].known)
        done.bugs.push_back(bug.name);
    else if (const known::Bug* bug =
                 again ? bugWithCaseLike(*again, reduced, compiler, known) : nullptr)
      done.bugs = {bug->name};
  } catch (const InputError&) {
    // A crash needs no valid case, but a comparison of cases does.
    done.bugs.clear();
  }
  return done;
}

std::optional<Fault> faultOfModel(const known::Bug& bug, const Compiler& compiler,
                                  const Source& beside, const check::KnownBugs& known) {
  if (!known.reproduce(bug, bug.cases[0], compiler, beside).model)
    return std::nullopt;
  // The case may show other bugs too.
  for (Fault& fault : CheckOutcome(Method::Run, bug.cases[0], compiler.withoutBaseline(),
                                   {.known = known.shared_from_this()})
                          .faults)
    if (fault.isKnown() &&
        fault.result.differences[0].known == std::vector<records::ListedBug>{bug})
      return std::move(fault);
  return std::nullopt;
}

} // namespace unwindle::triage
