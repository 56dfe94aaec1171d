// Asks a compiler for the facts that the oracle has taken from Clang.
#pragma once

#include "harness/check/explored_case.h"
#include "lowering/driver/compiler.h"

namespace unwindle::check {

class FactCheck {
public:
  FactCheck(const ExploredCase& testCase, const driver::Compiler& compiler,
            const driver::Toolchain& toolchain)
      : testCase(testCase), compiler(compiler), toolchain(toolchain) {}

  /// One that the entry depends on, and that the compiler does not confirm. Null if there is none.
  const Assumption* unconfirmedFor(uint32_t entry);

private:
  using Facts = std::vector<const Assumption*>;

  /// Whether the case compiles with their tests, and with all entries or only one.
  bool confirms(llvm::ArrayRef<const Assumption*> facts, std::optional<uint32_t> entry = {}) const;
  bool passesAlike(const std::string& type);

  const ExploredCase& testCase;
  const driver::Compiler& compiler;
  const driver::Toolchain& toolchain;
  std::optional<bool> confirmsAll;
  std::map<std::string, bool> passing;
};

} // namespace unwindle::check
