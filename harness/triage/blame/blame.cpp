#include "harness/triage/blame/blame.h"

#include "harness/triage/identity/signature.h"
#include "harness/triage/identity/variants.h"
#include "lowering/driver/dependencies.h"
#include "lowering/driver/diagnostics.h"
#include "lowering/driver/discovery.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::triage {

using driver::Compiler;
using driver::Flags;
using records::Verdict;

namespace {

constexpr const char* frontEnd = "front end";
constexpr const char* optimiser = "optimiser";
constexpr const char* backEnd = "back end";

Flags limitTo(long passes) { return {"-mllvm", fmt::format("-opt-bisect-limit={}", passes)}; }

class BlameSearch {
public:
  BlameSearch(const Source& source, const Compiler& compiler, const Fault& fault)
      : source(source), compiler(compiler), fault(fault) {}

  records::Blame run() {
    if (blameEngine())
      return std::move(verdict);
    bool isWrapped = driver::hidesFlags(compiler);
    bool hasLevels = !isWrapped || obeysLevels();
    for (const char* level : {"-O0", "-Og", "-O1", "-Os", "-O2", "-O3"})
      if (verdict.lowestLevel.empty() && hasLevels && failsWith({level}))
        verdict.lowestLevel = level;
    if (fault.result.isInvalidModule)
      name(backEnd, "", "it writes a module that is not valid");
    // An error that needs optimisation comes from a pass, or from the assembler.
    else if (fault.result.verdict == Verdict::Rejected && verdict.lowestLevel == "-O0")
      name(frontEnd, "", "it refuses the source");
    else if (fault.result.verdict == Verdict::CompilerCrash)
      readCrash();
    else if (compiler.isClang())
      bisectPasses();
    if (fault.result.verdict == Verdict::Miscompiled &&
        isWebAssembly(profileOf(source, compiler).platform))
      verdict.evidence +=
          ". It is not Cranelift: the module runs alike at each of its levels, with "
          "each allocator, and in the Pulley interpreter";
    // Those would not get the wrapper's flags.
    if (!isWrapped)
      tryReleases();
    return std::move(verdict);
  }

private:
  ReplayOutcome replayWith(const Flags& flags) const {
    try {
      return replay(fault, source, withFlags(compiler, flags));
    } catch (const InputError&) {
      // It does not take these flags.
      return ReplayOutcome::NotSettled;
    }
  }
  bool failsWith(const Flags& flags) const { return replayWith(flags) == ReplayOutcome::Fails; }

  bool obeysLevels() const {
    return withFlags(compiler, {"-O0"}).optimises() != withFlags(compiler, {"-O2"}).optimises();
  }

  void name(std::string stage, std::string pass, std::string evidence) {
    verdict.stage = std::move(stage);
    verdict.pass = std::move(pass);
    verdict.evidence = std::move(evidence);
  }

  /// The target has run the module under each configuration already.
  bool blameEngine() {
    if (fault.result.engineAtFault().empty())
      return false;
    name("Cranelift", fault.result.engineAtFault(),
         fault.result.verdict == Verdict::Miscompiled
             ? "the same module runs in another way in the Pulley interpreter"
             : "Wasmtime finds the module valid, and then fails to compile it");
    return true;
  }

  void readCrash() {
    driver::Crash crash = driver::readCrash(fault.result.compilerOutput);
    llvm::StringRef output = fault.result.compilerOutput;
    if (crash.activity == "Code generation" || compiler.isBackEnd() ||
        output.contains("during RTL pass"))
      name(backEnd, crash.pass, "it was there when it crashed");
    else if (!crash.pass.empty() || crash.activity == "Optimizer")
      name(optimiser, crash.pass, "it was there when it crashed");
    else if (!crash.activity.empty() || output.contains("internal compiler error"))
      name(frontEnd, "", "no pass was running when it crashed");
  }

  /// The passes that can be turned off, in order, each as "NAME on UNIT".
  std::vector<std::string> optionalPasses(const Flags& extra) const {
    system::TemporaryFolder folder;
    Flags flags = limitTo(-1);
    if (compiler.isBackEnd())
      flags.erase(flags.begin());
    llvm::append_range(flags, extra);
    llvm::append_values(flags, "-c", "-o", folder / "out");
    Flags command = toolchainOf(source, compiler).commandToRead(source, folder, flags);
    std::string log = system::run({command, {}, folder.path()}).errors;
    std::vector<std::string> passes;
    for (llvm::StringRef line : llvm::split(log, '\n'))
      if (line.consume_front("BISECT: running pass ("))
        passes.push_back(line.split(") ").second.str());
    return passes;
  }

  void bisectPasses() {
    // A coroutine cannot be compiled with every optional pass off.
    ReplayOutcome bare =
        fault.method == Method::Prove ? ReplayOutcome::Fails : replayWith(limitTo(0));
    if (bare == ReplayOutcome::Fails ||
        (bare == ReplayOutcome::NotSettled && verdict.lowestLevel == "-O0"))
      return blameRequiredStage();
    std::vector<std::string> passes = optionalPasses({});
    if (passes.empty() || !failsWith(limitTo(passes.size())))
      return name("", "", "the fault does not show under -opt-bisect-limit");
    size_t good = 0;
    size_t bad = passes.size();
    ReplayOutcome before = bare;
    while (bad - good > 1) {
      size_t middle = good + ((bad - good) / 2);
      (failsWith(limitTo(middle)) ? bad : good) = middle;
      if (bad - good > 1)
        continue;
      // One run that hid the fault, or gave no verdict, would put the blame on a later pass.
      before = good == 0 ? bare : replayWith(limitTo(good));
      if (before == ReplayOutcome::Fails)
        bad = std::exchange(good, 0);
    }
    if (before != ReplayOutcome::Right)
      return name("", "", "with fewer passes it is not right either, but fails in another way");
    auto [pass, unit] = llvm::StringRef(passes[bad - 1]).split(" on ");
    name(compiler.isBackEnd() || bad > optionalPasses({"-emit-llvm"}).size() ? backEnd : optimiser,
         pass.str(),
         fmt::format("it fails with -mllvm -opt-bisect-limit={} and not with {}; that pass runs "
                     "on {}",
                     bad, good, unit.str()));
    if (verdict.stage == optimiser)
      acquitOptimiser();
  }

  /// A pass may only expose IR that was wrong already, or give it the shape on which a later stage
  /// goes wrong.
  void acquitOptimiser() {
    std::string exposure = fmt::format("exposed by {}: {}", verdict.pass, verdict.evidence);
    std::vector<records::Proof> proofs = proveQuickly(source, compiler, {fault.result.entry});
    if (proofs.empty())
      return;
    const records::Proof& proof = proofs[0];
    bool isRefuted = proof.verdict == records::ProofVerdict::Refuted;
    // A run with no passes would show a refutation that is of another fault.
    if (isRefuted && proof.stage == frontEnd &&
        CheckOutcome(Method::Run, source, withFlags(compiler, limitTo(0)),
                     {.entries = {fault.result.entry}})
            .isAllRight())
      name(frontEnd, "", "its IR is proved wrong before any pass, and the fault is " + exposure);
    else if (proof.verdict == records::ProofVerdict::Proved ||
             (isRefuted && proof.stage != frontEnd && proof.stage != optimiser))
      name(backEnd, isRefuted ? proof.stage : "",
           "the IR is proved right after the optimiser, and the fault is " + exposure);
    else if (!llvm::is_contained(proof.provedStages, frontEnd))
      verdict.evidence =
          "the front end's IR is not proved right, so the fault may only be " + exposure;
  }

  bool blameByProof(const records::Proof& proof) {
    // The proof may stop at another bug in the same function.
    bool isRefuted = CheckOutcome({records::asResult(proof)}, Method::Prove, source, compiler)
                         .findLike(fault)
                         .has_value();
    if (isRefuted && (proof.stage == frontEnd || proof.stage == optimiser))
      name(proof.stage, "", "its IR is the first that is proved wrong");
    else if (isRefuted)
      name(backEnd, proof.stage, "the IR is proved right before this pass, and wrong after it");
    else if (proof.verdict == records::ProofVerdict::Proved)
      name(backEnd, "", "the IR is proved right, and it fails with every optional pass off");
    return !verdict.stage.empty();
  }

  /// The front end and the back end's required passes cannot be turned off.
  void blameRequiredStage() {
    if (source.isIr())
      return name(backEnd, "", "the IR is the input, and it fails with every optional pass off");
    for (const records::Proof& proof : proveQuickly(source, compiler, {fault.result.entry}))
      if (blameByProof(proof))
        return;
    if (verdict.lowestLevel != "-O0")
      return name("", "", "it fails with every optional pass off, and the IR could not be judged");
    ReplayOutcome unoptimised = replayWith({"-O2", "-Xclang", "-disable-llvm-passes"});
    if (unoptimised == ReplayOutcome::Fails ||
        (unoptimised == ReplayOutcome::NotSettled && failsWith({"-O2"})))
      name(frontEnd, "",
           "most likely: it fails with no optimisation of the IR, whether the back end optimises "
           "or not, but the IR could not be proved wrong");
    else
      name(backEnd, "", "most likely: it fails at -O0, and not when only the back end optimises");
  }

  void tryReleases() {
    Flags words = driver::splitCommand(compiler.command());
    for (const driver::Installed& release : driver::findCompilers()) {
      if ((release.family == driver::Family::Clang) != compiler.isClang())
        continue;
      words[0] = release.program;
      ReplayOutcome outcome = ReplayOutcome::NotSettled;
      try {
        Compiler other = compiler.variant(driver::joinCommand(words));
        if (signaturePrefixOf(other, source) != signaturePrefixOf(compiler, source))
          continue;
        outcome = replay(fault, source, other);
      } catch (const InputError&) {
        outcome = ReplayOutcome::NotSettled;
      }
      (outcome == ReplayOutcome::Fails   ? verdict.failing
       : outcome == ReplayOutcome::Right ? verdict.right
                                         : verdict.notSettled)
          .push_back(release.program);
    }
  }

  const Source& source;
  const Compiler& compiler;
  const Fault& fault;
  records::Blame verdict;
};

} // namespace

records::Blame blame(const Source& source, const Compiler& compiler, const Fault& fault) {
  return BlameSearch(source, compiler, fault).run();
}

} // namespace unwindle::triage
