// Seeded properties of the oracle on generated programs.

#include "generators/random/random_case.h"
#include "oracle/tests/loaded.h"
#include "oracle/text/parser.h"
#include "oracle/text/printer.h"

#include <gtest/gtest.h>

#include <map>

namespace unwindle {
namespace {

using namespace core;

constexpr uint64_t seeds = 12;

std::string standardOf(llvm::StringRef text) {
  llvm::StringRef named = text.split("-std=").second.split('\n').first;
  return "-std=" + (named.empty() ? "c++17" : named).str();
}

Loaded generated(uint64_t seed, random::Features without = {}) {
  bool exceptions = seed % 4 != 0;
  std::string text = random::generateCase(
      {.seed = seed, .functions = 8, .exceptions = exceptions, .without = without});
  return Loaded(text, {{standardOf(text), exceptions ? "-fexceptions" : "-fno-exceptions"}});
}

TEST(Generated, PrecompiledHeadersChangeNothing) {
  using enum random::Feature;
  for (uint64_t seed = 0; seed < 4; ++seed) {
    Source source{"case.cpp",
                  random::generateCase({.seed = seed,
                                        .functions = 3,
                                        .with = {Coroutines, ExceptionLibrary, InitializerLists}})};
    Profile profile{{standardOf(source.text)}};
    Case parsed = readCase(source, profile);
    profile.keepsHeaders = true;
    EXPECT_TRUE(readCase(source, profile) == parsed) << "seed " << seed;
  }
}

TEST(Generated, TheOracleModelsEachFeature) {
  for (const random::FeatureInfo& info : random::allFeatures()) {
    std::string text = random::generateCase({.seed = 100 + uint64_t{indexOf(info.feature)},
                                             .functions = 3,
                                             .statements = 15,
                                             .with = {info.feature}});
    Loaded loaded(text, {{standardOf(text)}});
    for (const Entry& entry : loaded.translated.program.entries) {
      paths::Exploration exploration = paths::explore(loaded.code, entry, 16);
      EXPECT_FALSE(exploration.stopReason) << info.name << ": " << exploration.stopReason->reason;
      EXPECT_EQ(exploration.undefinedPaths, 0) << info.name;
    }
  }
}

TEST(Generated, CoreTextSurvivesPrintAndParse) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    Program program = generated(seed).translated.program;
    EXPECT_TRUE(text::parse(text::print(program), "printed.core") == program) << "seed " << seed;
  }
}

/// Counts the automatic objects that the environment builds and destroys, from the events alone.
class Ledger final : public machine::Observer {
public:
  Ledger(const machine::Code& code, const paths::Path& path) : code(code), path(path) {}

  bool see(const machine::Event& event, const machine::Machine& /*state*/) override {
    isTerminated |= event.kind == EventKind::End && event.id != indexOf(Ending::Exit);
    building.reset();
    if (event.kind != EventKind::Call)
      return true;
    const Signature& signature =
        llvm::find_if(code.program.functions, [&](const Function& function) {
          return function.stub && indexOf(function.stub->callee) == event.id;
        })->stub->signature;
    ParameterKind first =
        signature.parameters.empty() ? ParameterKind::Void : signature.parameters[0].kind;
    if (first == ParameterKind::Built || signature.result.kind == ParameterKind::Object)
      building = (first == ParameterKind::Built ? event.words.front() : event.words.back()).value;
    else if (first == ParameterKind::Ended)
      count(event.words.front().value, -1);
    return true;
  }

  Decision decide(const machine::Question& question, const machine::Machine& /*state*/) override {
    Decision decision = path.decide(code, question.callee, question.nth);
    if (building && !decision.throws() && question.kind == machine::Question::Kind::Call)
      count(*building, 1);
    return decision;
  }

  std::map<Value, int> balances;
  bool isTerminated = false;

private:
  void count(Value address, int change) {
    if (KnownObject::isIn(address) || machine::Pointer{address}.space() != machine::Space::Stack)
      return;
    int balance = balances[address] += change;
    EXPECT_TRUE(balance == 0 || balance == 1) << "an object is built or destroyed twice";
  }

  const machine::Code& code;
  const paths::Path& path;
  std::optional<Value> building;
};

TEST(Generated, EachAutomaticObjectIsDestroyedOnce) {
  size_t objects = 0;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    // These may leak an object on purpose, or hand it to a callee to destroy.
    using enum random::Feature;
    Loaded loaded = generated(seed, {Unions, PlacementNew, TrivialAbi});
    for (const Entry& entry : loaded.translated.program.entries) {
      paths::Exploration exploration = paths::explore(loaded.code, entry, 48);
      ASSERT_FALSE(exploration.stopReason)
          << "seed " << seed << ": " << exploration.stopReason->reason;
      ASSERT_EQ(exploration.undefinedPaths, 0) << "seed " << seed;
      for (const paths::Path& path : exploration.paths) {
        SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << entry.name << ", "
                                        << paths::printPath(path, loaded.code.program));
        Ledger ledger(loaded.code, path);
        machine::Machine machine(loaded.code);
        machine.start(entry);
        // Orders and the stops of unwinding vary. An elision would move an object without an event.
        machine::Status status{};
        for (uint64_t state = seed; (status = machine.run(ledger)) == machine::Status::Choosing;) {
          state = mix(state, machine.choice().site);
          machine.choose(machine.choice().kind == machine::Choice::Kind::Option
                             ? 0
                             : state % machine.choice().options);
        }
        // Random choices can give one closure's members two orders.
        if (status == machine::Status::Impossible)
          continue;
        ASSERT_EQ(status, machine::Status::Finished) << machine.reason();
        objects += ledger.balances.size();
        for (auto [address, balance] : ledger.balances)
          ASSERT_TRUE(balance == 0 || ledger.isTerminated) << "an object is never destroyed";
      }
    }
  }
  EXPECT_GT(objects, 10'000);
}

TEST(Generated, TheJudgeAcceptsEveryExecutionOfTheMachine) {
  size_t judged = 0;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    Loaded loaded = generated(seed);
    judge::Judge judge(loaded.code);
    judge::Habits compiler;
    for (machine::Point site = 0; site < loaded.code.instructions.size(); ++site)
      compiler.learn(site, mix(seed, site) % 2);
    for (const paths::Path& path : paths::explore(loaded.code, loaded.entry, 32).paths) {
      judge::Execution execution = judge::execute(loaded.code, loaded.entry, path, {}, compiler);
      if (execution.status == machine::Status::Impossible)
        continue;
      judge::Habits none;
      judge.select(loaded.entry, path);
      EXPECT_EQ(judge.judge(execution.trace(), none).outcome, judge::Judgement::Outcome::Right)
          << "seed " << seed;
      ++judged;
    }
  }
  EXPECT_GT(judged, 200);
}

judge::Trace withoutItem(const judge::Trace& whole, size_t dropped) {
  judge::Trace rest;
  for (size_t index = 0; index < whole.size(); ++index)
    if (index != dropped)
      rest.add(whole[index].kind, whole[index].id, whole.wordsOf(whole[index]));
  return rest;
}

TEST(Generated, ATraceKeptByTheExplorerChangesNoVerdict) {
  using Outcome = judge::Judgement::Outcome;
  std::map<Outcome, size_t> counts;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    Loaded loaded = generated(seed);
    judge::Judge judge(loaded.code);
    paths::Exploration explored = paths::explore(loaded.code, loaded.entry, 32, SIZE_MAX);
    judge::Trace previous;
    for (auto [path, kept] : llvm::zip_equal(explored.paths, explored.traces)) {
      EXPECT_NE(kept.bytes(), 0);
      auto compare = [&](const judge::Trace& observed) {
        std::array<judge::Habits, 2> habits;
        judge.select(loaded.entry, path);
        Outcome expected = judge.judge(observed, habits[0]).outcome;
        judge.select(loaded.entry, path, &kept);
        EXPECT_EQ(judge.judge(observed, habits[1]).outcome, expected) << "seed " << seed;
        ++counts[expected];
      };
      judge::Trace own = judge::execute(loaded.code, loaded.entry, path).trace();
      compare(own);
      compare(withoutItem(own, (own.size() - 1) / 2));
      if (previous.size() != 0)
        compare(previous);
      previous = own;
    }
  }
  EXPECT_GT(counts[Outcome::Right], 200);
  EXPECT_GT(counts[Outcome::Wrong], 200);
}

} // namespace
} // namespace unwindle
