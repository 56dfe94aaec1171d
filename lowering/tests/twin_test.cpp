// The machine and the prover each step a core program. Every run of the prover's must be one that
// the machine permits.

#include "generators/random/random_case.h"
#include "lowering/driver/flags.h"
#include "lowering/proof/core/core_runner.h"
#include "lowering/proof/replay.h"
#include "oracle/judge/judge.h"
#include "oracle/tests/loaded.h"

#include <gtest/gtest.h>
#include <llvm/Support/Process.h>

#include <random>

namespace unwindle::proof {
namespace {

struct Tally {
  unsigned functions = 0; ///< Those of which a run was compared.
  unsigned runs = 0;
  unsigned unmodelled = 0; ///< Runs that one of the two could not finish.
};

/// Steps the prover along the machine's paths, with latitude used at random.
void compare(const std::string& text, uint64_t seed, unsigned runsPerPath, Tally& tally) {
  constexpr uint32_t pathsPerEntry = 8;
  constexpr size_t choicesPerRun = 200;
  Loaded loaded(text, driver::profileFor({"case.cpp", text}));
  Interface interface(loaded.code);
  CoreProgram program(loaded.code, interface);
  smt::Engine engine;
  judge::Judge judge(loaded.code);
  judge::Habits habits;
  std::mt19937 random(seed);
  for (const core::Entry& entry : loaded.translated.program.entries) {
    unsigned before = tally.runs;
    for (const paths::Path& path : paths::explore(loaded.code, entry, pathsPerEntry).paths)
      for (unsigned number = 0; number < runsPerPath; ++number) {
        Witness witness{path, std::vector<uint32_t>(number == 0 ? 0 : choicesPerRun)};
        std::ranges::generate(witness.choices, std::ref(random));
        ConcreteRun run = replay(program, Side::Right, interface, entry, witness, engine);
        judge.select(entry, path);
        auto outcome = run.fault && run.fault->status != machine::Status::Undefined
                           ? judge::Judgement::Outcome::NotJudged
                           : judge.judge(run.trace, habits).outcome;
        ++(outcome == judge::Judgement::Outcome::NotJudged ? tally.unmodelled : tally.runs);
        ASSERT_NE(outcome, judge::Judgement::Outcome::Wrong)
            << "seed " << seed << ", " << entry.name << ", path "
            << paths::printPath(path, loaded.translated.program) << ": "
            << (run.fault ? run.fault->reason : "");
      }
    tally.functions += tally.runs == before ? 0 : 1;
  }
}

TEST(Twins, AgreeOnGeneratedFunctions) {
  constexpr unsigned functionsPerCase = 10;
  unsigned wanted = std::stoul(llvm::sys::Process::GetEnv("UNWINDLE_TWINS").value_or("100"));
  Tally tally;
  uint64_t seed = 0;
  for (; tally.functions < wanted && seed < wanted; ++seed)
    compare(random::generateCase({.seed = seed,
                                  .functions = functionsPerCase,
                                  .structured = seed % 3 == 1,
                                  .nullStores = seed % 6 == 1}),
            seed, 2, tally);
  EXPECT_GE(tally.functions, wanted);
  EXPECT_LT(tally.unmodelled, tally.runs);
  RecordProperty("generated", seed * functionsPerCase);
  RecordProperty("functions", tally.functions);
  RecordProperty("runs", tally.runs);
  RecordProperty("unmodelled", tally.unmodelled);
}

TEST(Twins, AgreeOnEachInterleavingOfNestedOperands) {
  Tally tally;
  compare("int a(); int b(); int c(); int g(int, int);\n"
          "int f() { return g(a(), b()) ^ c(); }\n"
          "int h() { return g(a() ^ b(), 0) ^ c(); }\n",
          0, 60, tally);
  EXPECT_EQ(tally.functions, 2);
  EXPECT_EQ(tally.unmodelled, 0);
}

} // namespace
} // namespace unwindle::proof
