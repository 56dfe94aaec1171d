// One file against another.

#include "harness/check/explored_case.h"
#include "harness/check/modes/pairing.h"
#include "harness/check/reading.h"
#include "lowering/ir/declarations.h"
#include "lowering/proof/core/core_runner.h"
#include "lowering/proof/ir/ir_program.h"
#include "oracle/input_error.h"

#include <fmt/format.h>

namespace unwindle::check {

using records::Proof;
using records::ProofVerdict;

namespace {

struct Unsupported {
  std::string reason;
};

/// None unless the file is IR.
std::optional<ir::Module> readIfIr(const Source& source) {
  if (!source.isIr())
    return std::nullopt;
  std::variant<ir::Module, ir::Module::Unreadable> read = ir::Module::read(source);
  if (const auto* problem = std::get_if<ir::Module::Unreadable>(&read)) {
    if (problem->isFromOurVersion)
      throw InputError(source.path + ": " + problem->reason);
    throw Unsupported{source.path + ": " + problem->reason};
  }
  if (!std::get<ir::Module>(read).platform())
    throw Unsupported{source.path + " is not for x86-64 Linux or Windows"};
  return std::move(std::get<ir::Module>(read));
}

/// C++ is read for the target of the IR that it is compared with.
Case readBeside(const Source& source, const std::optional<ir::Module>& other) {
  Profile profile = driver::profileFor(source);
  if (other)
    profile.platform = *other->platform();
  return readAnyCase(source, profile);
}

std::vector<Proof> compare(const Source& left, const Source& right, const ProofOptions& options) {
  std::optional<ir::Module> leftModule = readIfIr(left);
  std::optional<ir::Module> rightModule = readIfIr(right);
  // The interface is that of the first side in the core language.
  const Source& described = leftModule && !rightModule ? right : left;
  Pairing pairing(described,
                  leftModule && rightModule
                      ? Case{ir::interfaceOf(*leftModule, *rightModule)}
                      : readBeside(described, leftModule ? leftModule : rightModule),
                  options,
                  leftModule && rightModule ? proof::Interface::Source::TwoModules
                                            : proof::Interface::Source::Case);
  std::optional<Case> rightCase;
  std::optional<machine::Code> rightCode;
  if (!leftModule && !rightModule)
    rightCode.emplace(rightCase.emplace(readBeside(right, {})).program);
  core::Platform platform = pairing.testCase.code.program.platform;
  if (isWebAssembly(platform))
    throw Unsupported{std::string(noWasmProofs)};
  if ((leftModule && leftModule->platform() != platform) ||
      (rightModule && rightModule->platform() != platform) ||
      (rightCase && rightCase->program.platform != platform))
    throw InputError(fmt::format("{} and {} are for different targets", left.path, right.path));

  auto sideOf = [&](const std::optional<ir::Module>& module,
                    const machine::Code& code) -> std::unique_ptr<proof::Program> {
    if (module)
      return std::make_unique<proof::IrProgram>(module->get(), pairing.interface);
    return std::make_unique<proof::CoreProgram>(code, pairing.interface);
  };
  std::unique_ptr<proof::Program> first = sideOf(leftModule, pairing.testCase.code);
  std::unique_ptr<proof::Program> second =
      sideOf(rightModule, rightCode ? *rightCode : pairing.testCase.code);
  std::vector<Proof> proofs = pairing.blankProofs(left.path, right.path);
  for (auto [index, proof] : llvm::enumerate(proofs)) {
    pairing.settle(index, *first, *second, "", std::filesystem::path(right.path).filename(), proof);
    if (!proof.difference)
      continue;
    proof.difference->replay =
        fmt::format("unwindle prove {} {} --entry {}", driver::quoteForShell(left.path),
                    driver::quoteForShell(right.path), driver::quoteForShell(proof.entry));
    if (leftModule) {
      proof.difference->sourceLine.clear();
      proof.difference->location = {};
    }
  }
  return proofs;
}

} // namespace

std::vector<Proof> proveRefinement(const Source& left, const Source& right,
                                   const ProofOptions& options) {
  try {
    return compare(left, right, options);
  } catch (const Unsupported& problem) {
    return {{.file = left.path,
             .entry = records::wholeFile,
             .compiler = right.path,
             .verdict = ProofVerdict::Unsupported,
             .reason = problem.reason}};
  }
}

} // namespace unwindle::check
