#include "lowering/proof/replay.h"

#include "lowering/proof/agreement.h"
#include "lowering/proof/environment.h"

#include <cmath>
#include <csignal>

namespace unwindle::proof {

using core::EventKind;
using machine::Status;

namespace {

/// Stands for poison in a trace.
constexpr uint64_t garbage = 0xdeadbeefdeadbeef;

constexpr size_t eventLimit = 1 << 20;

/// What a run with no variables needs.
struct Stage {
  Stage(const Border& border, const Witness& witness, smt::Engine& engine)
      : solver(engine, terms, false), course(border, terms, solver, &witness) {
    course.follow(state, script);
  }

  std::unique_ptr<Runner> runnerOf(Program& program, Hand hand, const core::Entry& entry) {
    std::unique_ptr<Runner> runner = program.runner(course, hand, entry, options);
    runner->bounds.recursion = depthLimit;
    return runner;
  }

  Terms terms;
  smt::Solver solver;
  Course course;
  Options options;
  State state;
  Script script;
};

class Recorder {
public:
  Recorder(const Terms& terms, Replay& into) : terms(terms), into(into) {}

  void add(const Halt& halt) {
    machine::Event& event = into.events.emplace_back(machine::Event{halt.event, halt.id});
    into.showsUndefined.push_back(false);
    std::vector<uint64_t> words;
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
  Replay& into;
};

} // namespace

Replay replay(Program& program, Hand hand, const Border& border, const core::Entry& entry,
              const Witness& witness, smt::Engine& engine) {
  Stage stage(border, witness, engine);
  Terms& terms = stage.terms;
  Course& course = stage.course;
  std::unique_ptr<Runner> runner = stage.runnerOf(program, hand, entry);
  Replay result;
  Recorder recorder(terms, result);
  auto stop = [&](core::Ending ending, uint64_t detail) {
    recorder.add(
        {.id = indexOf(ending), .words = {{Word::Kind::Number, {terms.constant(64, detail)}}}});
  };
  try {
    startEntry(course, entry, runner.get());
    for (uint32_t calls = 0;;) {
      Halt halt = runner->run();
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
      answerCall(course, runner.get(), halt.kind == Halt::Kind::Resumption);
    }
  } catch (const machine::Fault& fault) {
    result.fault = fault;
    // The judge draws no conclusion from what comes after a timeout.
    fault.status == Status::Undefined ? stop(core::Ending::Crash, SIGSEGV)
                                      : stop(core::Ending::Timeout, 0);
  }
  result.hasGuessed = course.hasGuessed;
  if (!runner->doubt.empty())
    result.fault = {Status::Unsupported, runner->doubt};
  return result;
}

std::optional<size_t> firstDifference(Program& left, Program& right, const Border& border,
                                      const core::Entry& entry, const Witness& witness,
                                      smt::Engine& engine) {
  Stage stage(border, witness, engine);
  std::unique_ptr<Runner> first = stage.runnerOf(left, Hand::Left, entry);
  std::unique_ptr<Runner> second = stage.runnerOf(right, Hand::Right, entry);
  Agreement agreement(stage.course);
  try {
    startEntry(stage.course, entry, {first.get(), second.get()});
    for (size_t position = 0; position < core::callLimit; ++position) {
      Halt expected = first->run();
      if (!agreement.holds(expected, second->run(), true))
        return position;
      if (expected.isEnd())
        break;
      answerCall(stage.course, {first.get(), second.get()},
                 expected.kind == Halt::Kind::Resumption);
    }
  } catch (const machine::Fault&) {
    return std::nullopt;
  }
  return std::nullopt;
}

} // namespace unwindle::proof
