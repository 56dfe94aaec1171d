// `llc` as a compiler under test. It has no macros to ask for, and no say in how a case is read.

#include "lowering/driver/compiler.h"
#include "lowering/driver/diagnostics.h"
#include "lowering/driver/discovery.h"
#include "lowering/driver/vetting.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::driver {

namespace {

/// The last flag with this name, after its dashes.
std::optional<std::string> lastFlag(const Flags& flags, std::string_view name) {
  for (llvm::StringRef flag : llvm::reverse(flags))
    if (flag.ltrim('-').starts_with(name))
      return flag.str();
  return std::nullopt;
}

} // namespace

void Compiler::probeBackEnd() {
  const Flags& words = expanded;
  backEnd = true;
  family = Family::Clang;
  std::optional<std::string> triple = lastFlag(words, "mtriple");
  std::optional<core::Platform> platform = triple ? platformOf(*triple) : core::Platform::Linux;
  if (!platform || platform == core::Platform::Wasm32)
    throw BadCommand(
        fmt::format("'{}': llc is tested with -mtriple= for x86-64 Linux, MSVC or MinGW", typed));
  ownPlatform = *platform;
  optimising = lastFlag(words, "O").value_or("-O2") != "-O0";
  Options options;
  for (const std::string& word : llvm::drop_begin(words))
    options.push_back({"-mllvm", word});
  requireModelled(typed, options, ownPlatform);
  // It reads an empty module, which shows whether it takes its flags.
  Flags trial = words;
  trial.emplace_back("-filetype=null");
  system::Outcome outcome = runBriefly(trial);
  std::string banner = runBriefly({words[0], "--version"}).output;
  versionText = llvm::StringRef(banner).split("LLVM version ").second.split('\n').first.str();
  if (!outcome.succeeded() || versionText.empty())
    throw InputError(fmt::format("the compiler command '{}' does not work: {}", typed,
                                 outcome.succeeded()
                                     ? "it does not answer as llc does"
                                     : llvm::StringRef(outcome.errors).split('\n').first.str()));
  versionText.insert(0, "LLVM ");
}

Toolchain Compiler::configureBackEnd(const Flags& caseFlags) const {
  const Flags& words = expanded;
  Toolchain toolchain{words, family, 0, {languageFlags(combine({}, caseFlags))}, true};
  llvm::StringRef(versionText).split(' ').second.consumeInteger(10, toolchain.majorVersion);
  std::optional<std::string> target = lastFlag(caseFlags, "target=");
  toolchain.profile.platform = target && !lastFlag(words, "mtriple")
                                   ? platformOf(*target).value_or(ownPlatform)
                                   : ownPlatform;
  return toolchain;
}

} // namespace unwindle::driver
