// The test of soundness: IR with a planted fault that a native run shows must never be proved.
// bench/proof-faults runs it at full size.

#include "generators/tests/basic_case.h"
#include "harness/check/check.h"
#include "harness/check/modes/prove.h"
#include "harness/tests/fake_compiler.h"
#include "harness/tests/ir_faults.h"
#include "lowering/ir/module.h"
#include "lowering/ir/stages.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <llvm/IR/Module.h>

#include <set>

namespace unwindle::harness {
namespace {

using records::ProofVerdict;

struct Tally {
  unsigned planted = 0;
  unsigned shown = 0; ///< By a native run. The next three are of these.
  unsigned refuted = 0;
  unsigned proved = 0;
  unsigned onlyRefuted = 0; ///< Though no native run shows it.
};

std::string setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value ? value : otherwise;
}

class Planter {
public:
  /// Plants one fault in each entry of a generated case that is right without it.
  void plantInCase(uint64_t seed, const std::string& flags, unsigned most) {
    Source source{"case.cpp",
                  generators::basicCase({.seed = seed, .functions = 12, .statements = 16})};
    driver::Compiler clang("clang++-22 " + flags);
    auto text = ir::textAfter(ir::Stage::Optimiser,
                              std::get<driver::Toolchain>(clang.configure({})), source);
    if (!std::holds_alternative<std::string>(text))
      return;
    Source clean{"clean.ll", std::get<std::string>(text)};
    auto module = std::get<ir::Module>(ir::Module::read(clean));
    Case translated = readCase(source, std::get<driver::Toolchain>(clang.configure({})).profile);

    std::mt19937 random(seed);
    std::map<std::string, std::string_view> faults;
    check::ProofOptions options;
    for (auto [proof, entry] :
         llvm::zip(check::proveRefinement(source, clean), translated.program.entries)) {
      llvm::Function* function =
          module.get().getFunction(translated.program.functions[entry.function].symbol);
      for (const IrFault* fault : rarestFirst())
        if (proof.verdict == ProofVerdict::Proved && total.planted < most &&
            plantIn(*function, *fault, random)) {
          options.entries.push_back(entry.name);
          faults[entry.name] = fault->name;
          ++byFault[fault->name].planted;
          ++total.planted;
          break;
        }
    }
    if (faults.empty())
      return;

    Source spoilt{"spoilt.ll", ""};
    llvm::raw_string_ostream(spoilt.text) << module.get();
    FakeCompiler fake(R"(exec clang++-22 -w -c )" + flags +
                      R"( -Xclang -disable-llvm-passes "$here/spoilt.ll" -o "$object")");
    system::writeFile(fake.folder / "spoilt.ll", spoilt.text);
    driver::Compiler native(fake.command() + " " + flags);
    std::vector<records::Result> runs =
        check::check(source, {&native, 1}, {.entries = options.entries});
    for (auto [proof, run] : llvm::zip_equal(proveRefinement(source, spoilt, options), runs)) {
      bool isShown = !run.differences.empty();
      count(byFault[faults[proof.entry]], isShown, proof.verdict);
      count(total, isShown, proof.verdict);
      EXPECT_FALSE(isShown && proof.verdict == ProofVerdict::Proved)
          << "seed " << seed << " with " << flags << ", " << proof.entry << ": "
          << faults[proof.entry];
    }
  }

  Tally total;
  std::map<std::string_view, Tally> byFault;

private:
  std::vector<const IrFault*> rarestFirst() {
    std::vector<const IrFault*> faults;
    for (const IrFault& fault : allIrFaults())
      faults.push_back(&fault);
    std::ranges::sort(faults, {}, [&](const IrFault* fault) {
      return std::pair(byFault[fault->name].planted, fault);
    });
    return faults;
  }

  static void count(Tally& tally, bool isShown, ProofVerdict verdict) {
    tally.shown += isShown ? 1 : 0;
    tally.proved += isShown && verdict == ProofVerdict::Proved ? 1 : 0;
    if (verdict == ProofVerdict::Refuted)
      ++(isShown ? tally.refuted : tally.onlyRefuted);
  }
};

TEST(ProofFaults, NoneThatANativeRunShowsIsProved) {
  auto wanted = static_cast<unsigned>(std::stoul(setting("UNWINDLE_FAULTS", "48")));
  std::string target = setting("UNWINDLE_FAULT_FLAGS", "");
  Planter planter;
  for (uint64_t seed = 0; planter.total.planted < wanted && seed < wanted; ++seed)
    planter.plantInCase(seed, (seed % 2 == 0 ? "-O0 " : "-O2 ") + target, wanted);

  fmt::print("{:<18} {:>7} {:>14} {:>9} {:>7} {:>16}\n", "fault", "planted", "shown natively",
             "refuted", "proved", "refuted, unshown");
  auto print = [](std::string_view name, const Tally& tally) {
    fmt::print("{:<18} {:>7} {:>14} {:>9} {:>7} {:>16}\n", name, tally.planted, tally.shown,
               tally.refuted, tally.proved, tally.onlyRefuted);
  };
  for (const auto& [name, tally] : planter.byFault) {
    print(name, tally);
    EXPECT_GT(tally.planted, 0U) << name;
  }
  print("all", planter.total);
  EXPECT_EQ(planter.total.planted, wanted);
  EXPECT_GE(planter.total.shown * 2, wanted) << "too few faults show for this to test much";
  EXPECT_GE(planter.total.refuted * 10, planter.total.shown * 9);
}

} // namespace
} // namespace unwindle::harness
