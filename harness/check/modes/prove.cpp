// A compiler's IR against the case, stage by stage.

#include "harness/check/compiler_run.h"
#include "harness/check/isolation.h"
#include "harness/check/modes/pairing.h"
#include "harness/check/reading.h"
#include "harness/check/reference_check.h"

#include "lowering/ir/module.h"
#include "lowering/ir/stages.h"
#include "lowering/proof/core/core_runner.h"
#include "lowering/proof/ir/ir_program.h"
#include "lowering/system/parallel.h"
#include "oracle/core/walk.h"
#include "oracle/input_error.h"
#include "reports/render/unimplemented.h"

#include <fmt/format.h>

namespace unwindle::check {

using driver::Compiler;
using driver::Failure;
using driver::Toolchain;
using records::Proof;
using records::ProofVerdict;
using Proofs = std::vector<Proof>;

namespace {

void recordForAll(Proofs& proofs, const std::string& reason) {
  for (Proof& proof : proofs)
    record(proof, ProofVerdict::Unsupported, "", reason);
}

/// The prover knows only how x86-64 splits one.
bool passesClassInRegisters(const core::Program& program, const core::Entry& entry) {
  auto moves = [&](const core::Parameter& param) {
    return param.kind == core::ParameterKind::Object && program.shapes[*param.shape].movable;
  };
  auto hasOne = [&](const core::Signature& signature) {
    return moves(signature.result) || llvm::any_of(signature.parameters, moves);
  };
  return hasOne(entry.signature) ||
         llvm::any_of(core::reachOf(program, entry).functions, [&](core::FunctionId id) {
           return program.functions[id].stub && hasOne(program.functions[id].stub->signature);
         });
}

class StagedProof {
public:
  StagedProof(const Toolchain& toolchain, Pairing& pairing, size_t number, Proofs& proofs)
      : toolchain(toolchain), pairing(pairing), testCase(pairing.testCase),
        left(testCase.code, pairing.interface), number(number), proofs(proofs) {}

  void run() {
    for (auto [index, explored] : llvm::enumerate(testCase.entries))
      if (!toolchain.profile.foreignTriple.empty() &&
          passesClassInRegisters(testCase.code.program, explored.entry)) {
        explored.isLowerable = false;
        record(proofs[index], ProofVerdict::Unsupported, "",
               "a class that crosses the border in registers, on this target, is not modelled");
      }
    for (ir::Stage stage : ir::stagesOf(toolchain, testCase.inputForm.isLowered())) {
      std::vector<size_t> open;
      for (size_t index = 0; index < proofs.size(); ++index)
        if (isOpen(index))
          open.push_back(index);
      if (!open.empty())
        compile(stage, testCase.input, open);
      if (stage == ir::Stage::Reference)
        disownReference();
    }
  }

private:
  using Indexes = llvm::ArrayRef<size_t>;

  /// A compiler answers only for what it makes of IR that is right.
  bool isOpen(size_t index) const {
    const Proof& proof = proofs[index];
    return testCase.entries[index].isLowerable && proof.verdict != ProofVerdict::Refuted &&
           (proof.stage != nameOf(ir::Stage::Reference) || proof.verdict == ProofVerdict::Bounded);
  }

  void disownReference() {
    for (auto [explored, proof] : llvm::zip(testCase.entries, proofs))
      if (!explored.isLowerable) {
        recordFor(&proof - proofs.data(), ProofVerdict::Unsupported, ir::Stage::Reference,
                  explain(*explored.exploration.stopReason));
      } else if (proof.verdict == ProofVerdict::Refuted) {
        proof.verdict = ProofVerdict::Unknown;
        proof.reason = wrongReference;
        if (proof.difference)
          proof.difference->settled = false;
      }
  }

  void recordFor(Indexes indexes, ProofVerdict verdict, ir::Stage stage,
                 const std::string& reason = "") {
    for (size_t index : indexes)
      record(proofs[index], verdict, std::string(nameOf(stage)), reason);
  }

  void compile(ir::Stage stage, const Source& source, Indexes indexes) {
    std::variant<std::string, Failure> text = ir::textAfter(stage, toolchain, source);
    const auto* failure = std::get_if<Failure>(&text);
    if (!failure)
      return settle(stage, std::move(std::get<std::string>(text)), indexes);
    for (size_t index : indexes)
      proofs[index].gotNoAnswer |= failure->kind == Failure::Kind::NoAnswer;
    bool isAlone = indexes.size() == 1 && &source != &testCase.input;
    bool isUnimplemented = failure->kind == Failure::Kind::Unimplemented;
    if (isAlone && isUnimplemented)
      return recordFor(indexes, ProofVerdict::Unsupported, stage,
                       render::unimplemented(failure->summary));
    if (isAlone || (failure->kind != Failure::Kind::Crashed && !isUnimplemented))
      return recordFor(
          indexes, ProofVerdict::Unknown, stage,
          "the compiler gives no IR, and 'unwindle check' tells whether it is at fault: " +
              failure->summary);
    // An entry that crashes the compiler must not take the others with it.
    for (Indexes half :
         {indexes.take_front(indexes.size() / 2), indexes.drop_front(indexes.size() / 2)}) {
      std::vector<uint32_t> entries;
      for (size_t index : half)
        entries.push_back(testCase.entries[index].index);
      if (!half.empty())
        compile(stage, keepingOnly(testCase, entries), half);
    }
  }

  void settle(ir::Stage stage, std::string text, Indexes indexes) {
    std::string name(nameOf(stage));
    // Without optimisation the second stage seldom changes anything.
    if (stage == ir::Stage::Optimiser && text == lastText) {
      for (size_t index : indexes)
        if (proofs[index].verdict == ProofVerdict::Proved)
          recordFor(index, ProofVerdict::Proved, stage);
      return;
    }
    lastText = std::move(text);
    std::variant<ir::Module, ir::Module::Unreadable> read =
        ir::Module::read({testCase.source.path, lastText});
    if (const auto* problem = std::get_if<ir::Module::Unreadable>(&read))
      return recordFor(indexes, ProofVerdict::Unsupported, stage, problem->reason);
    const ir::Module& module = std::get<ir::Module>(read);
    proof::IrProgram right(module.get(), pairing.interface);
    for (size_t index : indexes) {
      pairing.settle(index, left, right, name, fmt::format("compiler{}-{}", number, name),
                     proofs[index]);
      const std::string& symbol =
          testCase.code.program.functions[testCase.entries[index].entry.function].symbol;
      if (stage == ir::Stage::FuncletPreparation)
        if (std::optional<std::string> problem = module.brokenFuncletInvariant(symbol)) {
          std::erase(proofs[index].provedStages, name);
          recordFor(index, ProofVerdict::Refuted, stage, *problem);
        }
    }
  }

  const Toolchain& toolchain;
  Pairing& pairing;
  ExploredCase& testCase;
  proof::CoreProgram left;
  size_t number;
  Proofs& proofs;
  std::string lastText;
};

/// Runs the path of each counterexample.
void runNatively(const ExploredCase& testCase, const Compiler& compiler, const Toolchain& toolchain,
                 Proofs& proofs) try {
  targets::Environment environment(testCase.code.program);
  CompilerRun compilerRun(testCase, environment, compiler, toolchain, {});
  compilerRun.buildAndRun();
  judge::Judge judge(testCase.code);
  for (auto [position, explored] : llvm::enumerate(testCase.entries))
    if (!explored.exploration.paths.empty()) {
      judge.select(explored.entry, explored.exploration.paths[0]);
      compilerRun.judgeNext(judge, position, 0);
    }
  for (auto [proof, result] : llvm::zip(proofs, compilerRun.conclude(judge)))
    if (proof.difference &&
        (!result.differences.empty() || (result.paths == 1 && result.wrongPaths == 0)))
      proof.native =
          result.differences.empty() ? records::NativeRun::Hides : records::NativeRun::Shows;
} catch (const InputError&) {
  // The target cannot be run here, and a proof stands without that.
  for (Proof& proof : proofs)
    proof.native = records::NativeRun::NotTried;
}

Proofs proveWith(const Source& source, const Compiler& compiler, size_t number,
                 ProofOptions options) {

  options.inputForm.isThroughReference |= compiler.isBackEnd() || source.isCoreText();
  std::variant<Toolchain, Failure> configured = configureFor(source, compiler, options.inputForm);
  const auto* toolchain = std::get_if<Toolchain>(&configured);
  std::variant<std::string, Failure> text =
      toolchain ? textFor(source, *toolchain) : std::get<Failure>(configured);
  const auto* failure = std::get_if<Failure>(&text);
  Pairing pairing(
      source,
      failure ? readAlone(source)
              : readForTarget({source.path, std::get<std::string>(text)}, toolchain->profile),
      options);
  Proofs proofs = pairing.blankProofs(source.path, compiler.command());
  if (!compiler.isClang())
    recordForAll(proofs, "GCC has no LLVM IR to prove; use 'unwindle check'");
  else if (failure)
    recordForAll(proofs, failure->summary);
  else if (isWebAssembly(toolchain->profile.platform))
    recordForAll(proofs, std::string(noWasmProofs));
  else if (!toolchain->hasModelledIr())
    recordForAll(proofs,
                 "the IR of the target " + toolchain->profile.foreignTriple + " is not modelled");
  else
    StagedProof(*toolchain, pairing, number, proofs).run();
  if (options.runsNatively && toolchain && toolchain->profile.foreignTriple.empty() &&
      llvm::any_of(proofs, [](const Proof& proof) { return proof.difference.has_value(); }))
    runNatively(pairing.testCase, compiler, *toolchain, proofs);
  for (auto [proof, explored] : llvm::zip(proofs, pairing.testCase.entries)) {
    proof.family = compiler.familyName();
    if (Excuse excuse =
            proof.verdict == ProofVerdict::Refuted
                ? Excuses(pairing.testCase, compiler, *toolchain).forWrongCode(explored.index)
                : std::nullopt) {
      proof.verdict = ProofVerdict::Unknown;
      proof.reason = *excuse;
      if (proof.difference)
        proof.difference->settled = false;
    }
    if (proof.difference && proof.native != records::NativeRun::Shows)
      proof.difference->replay =
          fmt::format("unwindle prove {} -c {}{} --entry {}", driver::quoteForShell(source.path),
                      driver::quoteForShell(compiler.command()), options.inputForm.flags(),
                      driver::quoteForShell(proof.entry));
  }
  return proofs;
}

} // namespace

Proofs prove(const Source& source, std::span<const Compiler> compilers,
             const ProofOptions& options) {
  if (source.isIr())
    throw InputError(
        source.path +
        ": a compiler can be proved only on C, C++ or core text; to compare two files, name both");
  std::vector<Proofs> byCompiler(compilers.size());
  system::inParallel(compilers.size(), options.jobs, [&](size_t index) {
    byCompiler[index] = proveWith(source, compilers[index], index + 1, options);
  });
  return system::interleave(std::move(byCompiler));
}

} // namespace unwindle::check
