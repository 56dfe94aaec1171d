// IR has no latitude, so one run of the prover's interpreter says what a path must do.

#include "harness/check/modes/ir_check.h"

#include "harness/check/crashes.h"
#include "harness/check/difference.h"
#include "harness/check/excuses.h"
#include "harness/targets/build.h"
#include "lowering/ir/declarations.h"
#include "lowering/proof/ir/ir_program.h"
#include "lowering/proof/replay.h"
#include "oracle/paths/unused_decisions.h"

#include <fmt/format.h>

#include <deque>
#include <set>

namespace unwindle::check {

using core::EventKind;
using driver::Failure;
using records::Result;
using records::Verdict;

namespace {

struct Expectation {
  paths::Path path;
  std::vector<machine::Event> events;
};

/// Each run proposes the paths that differ from it in one later decision.
class IrExplorer {
public:
  IrExplorer(const ir::Module& module, const ExploredCase& testCase)
      : program(testCase.code.program), interface(testCase.code, proof::Interface::Source::Module),
        meaning(module.get(), interface) {}

  std::vector<Expectation> explore(const core::Entry& entry, const CheckOptions& checkOptions,
                                   Result& result) {
    std::vector<Expectation> found;
    std::deque<std::pair<paths::Path, size_t>> waiting;
    waiting.emplace_back(
        checkOptions.path ? paths::parsePath(*checkOptions.path, program) : paths::Path{}, 0);
    for (uint32_t runs = 0;
         !waiting.empty() && found.size() < checkOptions.budget && runs < 2 * checkOptions.budget;
         ++runs) {
      auto [path, firstFree] = std::move(waiting.front());
      waiting.pop_front();
      proof::ConcreteRun run =
          proof::replay(meaning, proof::Side::Left, interface, entry, {path}, engine);
      std::vector<Alternatives> decisions = decisionsOf(entry, run.events);
      if (checkOptions.path)
        usedPaths.push_back(run.fault ? path : usedPartOf(path, entry, run.events));
      for (size_t index = firstFree;
           index < decisions.size() && !checkOptions.path && waiting.size() < checkOptions.budget;
           ++index)
        for (const core::Override& other : decisions[index]) {
          waiting.emplace_back(path, index + 1).first.overrides.push_back(other);
        }
      if (run.fault && run.fault->status != machine::Status::Undefined && result.reason.empty()) {
        result.verdict = run.fault->status == machine::Status::Unsupported ? Verdict::Unsupported
                                                                           : Verdict::Inconclusive;
        result.reason = explain({run.fault->status, run.fault->reason});
      }
      if (run.fault || run.hasGuessed)
        ++result.undefinedPaths;
      else
        found.push_back({std::move(path), std::move(run.events)});
    }
    if (found.empty() && result.reason.empty()) {
      result.verdict = Verdict::Inconclusive;
      result.reason = "every path has undefined behaviour, or freezes poison";
    } else if (result.reason.empty() && llvm::all_of(found, [](const Expectation& each) {
                 return std::ranges::count(each.events, EventKind::Call, &machine::Event::kind) >=
                        core::callLimit;
               })) {
      result.verdict = Verdict::Inconclusive;
      result.reason = paths::pastCallLimit();
    }
    return found;
  }

  /// What each entry has used of a given path.
  std::vector<paths::Path> usedPaths;

private:
  using Alternatives = std::vector<core::Override>;

  static Alternatives valuesFor(core::CalleeId callee, uint32_t nth, const core::Parameter& param) {
    uint64_t count = param.kind != core::ParameterKind::Scalar ? (param.nullable ? 1 : 0)
                     : param.type == core::Type::Bool          ? 2
                                                               : 3;
    Alternatives values;
    for (uint64_t number = 0; number < count; ++number)
      values.push_back({callee, nth, {.fixed = true, .number = number}});
    return values;
  }

  paths::Path usedPartOf(paths::Path path, const core::Entry& entry,
                         std::span<const machine::Event> events) const {
    std::erase_if(path.overrides, [&](const core::Override& given) {
      if (llvm::is_contained(entry.arguments, given.callee))
        return given.nth != 1 || given.decision.throws();
      for (const core::Function& function : program.functions)
        if (function.stub && function.stub->callee == given.callee)
          return llvm::count_if(events,
                                [&](const machine::Event& event) {
                                  return event.kind == EventKind::Call &&
                                         event.id == indexOf(given.callee);
                                }) < given.nth ||
                 (given.decision.throws()
                      ? !function.stub->mayThrow
                      : function.stub->signature.result.kind == core::ParameterKind::Void);
      return llvm::none_of(program.globals, [&](const core::Global& global) {
        return global.callee == given.callee;
      });
    });
    return path;
  }

  std::vector<Alternatives> decisionsOf(const core::Entry& entry,
                                        std::span<const machine::Event> events) const {
    std::vector<Alternatives> decisions;
    for (auto [callee, param] : llvm::zip(entry.arguments, entry.signature.parameters))
      decisions.push_back(valuesFor(callee, 1, param));
    std::map<uint32_t, uint32_t> calls;
    for (const machine::Event& event : events)
      for (const core::Function& function : program.functions) {
        if (event.kind != EventKind::Call || !function.stub ||
            indexOf(function.stub->callee) != event.id)
          continue;
        const core::Stub& stub = *function.stub;
        uint32_t nth = ++calls[event.id];
        Alternatives& others =
            decisions.emplace_back(valuesFor(stub.callee, nth, stub.signature.result));
        for (core::TypeId type : program.types.ids())
          if (stub.mayThrow && program.types[type].environmentThrows)
            others.push_back({stub.callee, nth, {.thrown = indexOf(type)}});
      }
    return decisions;
  }

  const core::Program& program;
  proof::Interface interface;
  proof::IrProgram meaning;
  smt::Engine engine;
};

/// None if the trace is the expected one.
std::optional<judge::Diagnosis> differenceFrom(const Expectation& expected,
                                               const judge::Trace& observed) {
  judge::Matcher matcher(observed);
  auto parting = llvm::find_if_not(
      expected.events, [&](const machine::Event& event) { return matcher.accept(event); });
  if (parting == expected.events.end())
    return std::nullopt;
  const judge::Trace::Item& instead = observed[matcher.position()];
  judge::Diagnosis diagnosis{.summary = "the program takes another course than its IR"};
  if (instead.kind == EventKind::End && instead.id == indexOf(core::Ending::Crash))
    diagnosis = {.symptom = judge::Symptom::Crash, .summary = "the program crashes"};
  else if (instead.kind == parting->kind && instead.id == parting->id)
    diagnosis = {.symptom = judge::Symptom::WrongValue, .summary = "a value is not that of the IR"};
  if (std::optional<std::string> why = judge::whyCutShort(observed, matcher.position()))
    diagnosis = {.settled = false, .summary = *why};
  diagnosis.expected.events = expected.events;
  return diagnosis;
}

void runAndJudge(const ExploredCase& testCase, const ExploredCase::ExploredEntry& explored,
                 targets::Build& build, std::vector<Expectation> expectations, Result& result) {
  // What is wrong among the other paths must be so alone too.
  for (bool alone : {false, true}) {
    std::vector<targets::NativeRun> runs;
    runs.reserve(expectations.size());
    for (const Expectation& each : expectations)
      runs.push_back({explored.index, &each.path});
    if (runs.empty())
      return;
    std::variant<targets::TraceReader, Failure> outcome = build.run(runs, alone);
    std::vector<Expectation> suspects;
    for (const Expectation& each : expectations) {
      judge::Trace observed;
      if (auto* reader = std::get_if<targets::TraceReader>(&outcome);
          !reader || !reader->next(observed)) {
        result.verdict = Verdict::Inconclusive;
        result.reason =
            reader ? "the native traces are damaged" : std::get<Failure>(outcome).summary;
        return;
      }
      std::optional<judge::Diagnosis> diagnosis = differenceFrom(each, observed);
      if (!alone) {
        ++result.paths;
        result.wrongPaths += diagnosis ? 1 : 0;
        result.records[paths::printPath(each.path, testCase.code.program)] = {!diagnosis, 0};
      }
      if (diagnosis && !alone) {
        suspects.push_back(each);
        result.verdict = Verdict::Inconclusive;
      } else if (diagnosis && diagnosis->settled) {
        result.verdict = Verdict::Miscompiled;
        result.differences = {describeDifference(testCase, explored.entry, each.path, observed,
                                                 *diagnosis, result.compiler)};
        return;
      } else if (diagnosis) {
        result.reason = diagnosis->summary;
      }
    }
    expectations = std::move(suspects);
  }
  if (result.reason.empty())
    result.reason = "a trace was wrong among the other paths, and not when its path ran alone";
}

} // namespace

std::vector<Result> checkIr(const Source& source, const driver::Compiler& compiler,
                            const CheckOptions& checkOptions) {
  if (!compiler.isClang())
    return {resultOnWhole(source, compiler, "GCC cannot read LLVM IR")};
  std::variant<ir::Module, ir::Module::Unreadable> read = ir::Module::read(source);
  if (const auto* problem = std::get_if<ir::Module::Unreadable>(&read)) {
    if (problem->isFromOurVersion)
      throw InputError(source.path + ": " + problem->reason);
    return {lookForCrash(source, compiler, problem->reason)};
  }
  const ir::Module& module = std::get<ir::Module>(read);
  auto configured = compiler.configure(driver::flagsOf(source));
  auto* toolchain = std::get_if<driver::Toolchain>(&configured);
  if (!toolchain || !toolchain->profile.foreignTriple.empty() ||
      module.platform() != toolchain->profile.platform)
    return {lookForCrash(source, compiler,
                         "it can be run only where the IR and the command are both for x86-64 "
                         "Linux, MSVC or MinGW")};

  ExploredCase testCase(source, {ir::nativeInterfaceOf(module)},
                        {.entries = checkOptions.entries, .explores = false});
  targets::Environment environment(testCase.code.program);
  targets::Build build(std::move(*toolchain), environment);
  compiler.keepAlive(build.target);
  if (std::optional<Failure> failure = build.compileAndLink(source)) {
    Result whole = resultOnWhole(source, compiler, failure->summary);
    if (failure->kind == Failure::Kind::Crashed)
      noteCrash(whole, *failure);
    return {whole};
  }
  IrExplorer explorer(module, testCase);
  std::vector<Result> results;
  for (const ExploredCase::ExploredEntry& explored : testCase.entries) {
    Result& result = results.emplace_back(resultOnWhole(source, compiler, ""));
    result.entry = explored.entry.name;
    result.verdict = Verdict::Agrees;
    result.hasCompiled = true;
    if (core::isWindows(testCase.code.program.platform))
      result.ranOn = build.target->runtime().name;
    // The interpreter does not note what a path depends on, so only a sound runtime will do.
    if (std::string advice = build.target->runtime().advice; !advice.empty()) {
      result.verdict = Verdict::Inconclusive;
      result.reason = result.ranOn + " has faults; " + advice;
      continue;
    }
    runAndJudge(testCase, explored, build, explorer.explore(explored.entry, checkOptions, result),
                result);
    if (result.verdict == Verdict::Miscompiled)
      if (Excuse excuse =
              Excuses(testCase, compiler, build.toolchain).forWrongTrace(explored.index))
        result.withdrawBlame(*excuse);
  }
  if (!explorer.usedPaths.empty() && !checkOptions.mayHaveUnusedDecisions)
    paths::requireAllUsed(paths::parsePath(*checkOptions.path, testCase.code.program),
                          explorer.usedPaths, testCase.code.program);
  return results;
}

} // namespace unwindle::check
