#pragma once

// Why a wrong result need not be the compiler's fault. Every blame but a crash passes through here.

#include "harness/check/explored_case.h"
#include "harness/check/facts.h"
#include "lowering/driver/compiler.h"
#include "oracle/judge/diagnosis.h"

namespace unwindle::check {

using Excuse = std::optional<std::string>;

/// For an entry that depends on this, where a compiler has not confirmed it.
std::string excuseFor(const Assumption& assumption);

/// It may run the compiler, so it is to be asked only for a blame.
class Excuses {
public:
  /// Without `asksForFacts`, what it lets through is only a hint.
  Excuses(const ExploredCase& testCase, const driver::Compiler& compiler,
          const driver::Toolchain& toolchain, bool asksForFacts = true)
      : testCase(testCase), compiler(compiler), toolchain(toolchain), asksForFacts(asksForFacts) {}

  /// For code that does not do what this entry of the program must.
  Excuse forWrongCode(uint32_t entry) const;
  /// The same, where a native run has shown it.
  Excuse forWrongTrace(uint32_t entry) const;
  /// For a difference that an assumption which the compiler documents may explain.
  Excuse forAssumption(const judge::Diagnosis& diagnosis) const;
  Excuse forRefusal(const driver::Failure& failure) const;

private:
  Excuse forAnyBlame() const;

  const ExploredCase& testCase;
  const driver::Compiler& compiler;
  const driver::Toolchain& toolchain;
  bool asksForFacts;
  mutable FactCheck facts{testCase, compiler, toolchain};
  mutable std::optional<std::vector<std::string>> headers;
};

} // namespace unwindle::check
