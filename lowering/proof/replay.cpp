#include "lowering/proof/replay.h"

#include "lowering/proof/environment.h"
#include "lowering/proof/event_refinement.h"

#include <cmath>
#include <csignal>
#include <fmt/format.h>

namespace unwindle::proof {

using core::EventKind;
using machine::Status;

namespace {

/// Stands for poison in a trace.
constexpr uint64_t garbage = 0xdeadbeefdeadbeef;

constexpr size_t eventLimit = 1 << 20;

/// What a run with no variables needs.
struct Stage {
  Stage(const Interface& interface, const Witness& witness, smt::Engine& engine)
      : solver(engine, terms, false), pathContext(interface, terms, solver, &witness) {
    pathContext.follow(state, script);
  }

  std::unique_ptr<Runner> runnerOf(Program& program, Side which, const core::Entry& entry) {
    std::unique_ptr<Runner> runner = program.runner(pathContext, which, entry, options);
    runner->bounds.recursion = depthLimit;
    return runner;
  }

  Terms terms;
  smt::Solver solver;
  PathContext pathContext;
  Options options;
  State state;
  Script script;
};

class Recorder {
public:
  Recorder(const Terms& terms, ConcreteRun& into) : terms(terms), into(into) {}

  void addFailures(const Halt& halt) {
    for (uint32_t count = 0; count < halt.failedAllocations; ++count)
      add({.event = EventKind::FailedAllocation});
  }

  void add(const Halt& halt) {
    if (halt.kind == Halt::Kind::Fault)
      return into.trace.add(EventKind::End, indexOf(core::Ending::Crash),
                            std::array<uint64_t, 1>{SIGSEGV});
    if (halt.kind != Halt::Kind::Event)
      return;
    machine::Event& event = into.events.emplace_back(machine::Event{halt.event, halt.id});
    into.showsUndefined.push_back(false);
    std::vector<uint64_t> words;
    for (const Word& word : halt.memory)
      words.push_back(numberOf(word));
    into.trace.addMemory(words);
    words.clear();
    into.showsUndefined.back() = false;
    for (const Word& word : halt.words) {
      event.words.push_back(expectationOf(word));
      words.push_back(numberOf(word));
    }
    into.trace.add(halt.event, halt.id, words);
  }

private:
  bool isDefined(const Word& word) const {
    return word.kind != Word::Kind::Anything && word.value.poison == Term::False &&
           !terms[word.value.bits].hasUndef;
  }

  uint64_t numberOf(const Word& word) {
    // No object is at address 0, so the judge takes that only where any address will do.
    if (word.kind == Word::Kind::Anything)
      return word.type == core::Type::Ptr ? 0 : garbage;
    if (word.kind == Word::Kind::Address)
      return word.identity;
    if (isDefined(word))
      return core::fromBits(word.type, terms[word.value.bits].sample);
    into.showsUndefined.back() = true;
    return core::fromBits(word.type, garbage);
  }

  machine::Word expectationOf(const Word& word) {
    // The bits of an address, and of a NaN, are not the interpreter's to say.
    if (!isDefined(word) ||
        (word.kind == Word::Kind::Number &&
         (terms[word.value.bits].hasAddress ||
          (core::isFloating(word.type) &&
           std::isnan(core::asDouble(core::fromBits(word.type, terms[word.value.bits].sample)))))))
      return {machine::Word::Kind::Anything};
    uint64_t bits = terms[word.value.bits].sample;
    if (word.kind == Word::Kind::Between)
      return {machine::Word::Kind::Between, bits << 32 | terms[word.least].sample};
    if (word.kind == Word::Kind::Number)
      return {machine::Word::Kind::Number, core::fromBits(word.type, bits)};
    return {machine::Word::Kind::Address, word.identity};
  }

  const Terms& terms;
  ConcreteRun& into;
};

} // namespace

ConcreteRun replay(Program& program, Side which, const Interface& interface,
                   const core::Entry& entry, const Witness& witness, smt::Engine& engine) {
  Stage stage(interface, witness, engine);
  Terms& terms = stage.terms;
  PathContext& pathContext = stage.pathContext;
  std::unique_ptr<Runner> runner = stage.runnerOf(program, which, entry);
  ConcreteRun result;
  Recorder recorder(terms, result);
  auto stop = [&](core::Ending ending, uint64_t detail) {
    recorder.add(
        {.id = indexOf(ending), .words = {{Word::Kind::Number, {terms.constant(64, detail)}}}});
  };
  try {
    startEntry(pathContext, entry, runner.get());
    for (uint32_t calls = 0;;) {
      Halt halt = runner->run();
      recorder.addFailures(halt);
      if (halt.kind == Halt::Kind::Fault)
        throw std::move(halt.fault);
      if (halt.kind == Halt::Kind::Event && halt.event == EventKind::Call &&
          ++calls > core::callLimit) {
        stop(core::Ending::Cut, 0);
        break;
      }
      if (halt.kind == Halt::Kind::Event)
        recorder.add(halt);
      if (halt.isEnd())
        break;
      if (result.events.size() > eventLimit)
        machine::overLimit("more than 1 MiB of output on one path");
      answer(pathContext, entry, runner.get(), halt.kind);
    }
  } catch (const machine::Fault& fault) {
    result.fault = fault;
    // The judge draws no conclusion from what comes after a timeout.
    fault.status == Status::Undefined ? stop(core::Ending::Crash, SIGSEGV)
                                      : stop(core::Ending::Timeout, 0);
  }
  result.hasGuessed = pathContext.hasGuessed;
  if (!runner->doubt.empty())
    result.fault = {Status::Unsupported, runner->doubt};
  return result;
}

std::optional<Parting> firstDifference(Program& left, Program& right, const Interface& interface,
                                       const core::Entry& entry, const Witness& witness,
                                       smt::Engine& engine) try {
  Stage stage(interface, witness, engine);
  PathContext& pathContext = stage.pathContext;
  std::unique_ptr<Runner> first = stage.runnerOf(left, Side::Left, entry);
  std::unique_ptr<Runner> second = stage.runnerOf(right, Side::Right, entry);
  EventRefinement refinement(pathContext, *first, *second);
  Parting parting;
  startEntry(pathContext, entry, {first.get(), second.get()});
  // After they have parted, the left side goes on alone, since it may yet be undefined.
  for (size_t position = 0; position < core::callLimit; ++position) {
    bool hasParted = !parting.summary.empty();
    pathContext.failedAllocation.reset();
    Halt observed = hasParted ? Halt{} : second->run();
    Halt expected = first->run();
    if (expected.kind == Halt::Kind::Fault ||
        (observed.kind == Halt::Kind::Fault && observed.fault.status != Status::Undefined))
      return std::nullopt;
    parting.hasFailedAllocation |= pathContext.failedAllocation.has_value();
    if (!hasParted) {
      Recorder(stage.terms, parting.left).add(expected);
      Recorder(stage.terms, parting.right).add(observed);
      if (!refinement.holds(expected, observed))
        parting.summary = (observed.kind == Halt::Kind::Fault
                               ? "undefined behaviour on the right side: " + observed.fault.reason
                               : fmt::format("the {} at event {}",
                                             refinement.differsInMemory
                                                 ? "memory that other code can read differs"
                                                 : "traces part",
                                             position + 1)) +
                          (parting.hasFailedAllocation ? ", after an allocation has failed" : "");
    }
    if (expected.isEnd())
      break;
    llvm::SmallVector<Runner*, 2> runners{first.get(), second.get()};
    runners.resize(parting.summary.empty() ? 2 : 1);
    answer(pathContext, entry, runners, expected.kind);
  }
  bool isSure = !parting.summary.empty() && first->doubt.empty() && second->doubt.empty();
  return isSure ? std::optional(std::move(parting)) : std::nullopt;
} catch (const machine::Fault&) {
  return std::nullopt;
}

} // namespace unwindle::proof
