#include "harness/check/check.h"

#include "harness/check/compiler_run.h"
#include "harness/check/crashes.h"
#include "harness/check/early_entries.h"
#include "harness/check/modes/comparison.h"
#include "harness/check/modes/differential.h"
#include "harness/check/modes/ir_check.h"
#include "harness/check/modes/prove.h"
#include "harness/check/reading.h"
#include "lowering/system/parallel.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <deque>

namespace unwindle::check {

using driver::Compiler;
using driver::Failure;
using driver::Toolchain;
using records::Result;
using Results = std::vector<Result>;

namespace {

/// Compilers, each with its place among those that were asked for.
using Members = std::vector<std::pair<size_t, Toolchain>>;

/// The compilers that read a case alike.
struct Group {
  std::string text;
  Profile profile;
  bool needsLowering;
  Members members = {};
};

/// The compilers for which a case came to the same program, though their headers may differ.
struct Reading {
  Case translated;
  bool needsLowering;
  Members members = {};
};

/// Forgets what cannot matter to this text, so that more compilers share the oracle's work.
Profile narrow(Profile profile, llvm::StringRef text) {
  if (text.contains("include") ||
      llvm::any_of(profile.flags, [](llvm::StringRef flag) { return flag.starts_with("-D"); }) ||
      llvm::is_contained(profile.flags, "-include"))
    return profile;
  profile.libraryIncludes.clear();
  profile.isClang |= !text.contains("trivial_abi") && !text.contains("no_destroy") &&
                     !text.contains("__PRETTY_FUNCTION__");
  return profile;
}

/// Why the compiler cannot be tried at all, if it cannot.
std::optional<Failure> join(std::vector<Group>& groups, const Source& source, Toolchain toolchain,
                            size_t index) {
  std::variant<std::string, Failure> decided = textFor(source, toolchain);
  const auto* failure = std::get_if<Failure>(&decided);
  // Any other error is the case's or the compiler's, and the usual steps tell which.
  if (failure && failure->kind == Failure::Kind::Lacks)
    return *failure;
  std::string text = failure ? source.text : std::get<std::string>(decided);
  Profile profile = narrow(toolchain.profile, text);
  bool needsLowering = toolchain.isBackEnd || source.isCoreText();
  auto group = llvm::find_if(groups, [&](const Group& other) {
    return other.text == text && other.profile == profile && other.needsLowering == needsLowering;
  });
  if (group == groups.end())
    group = groups.insert(groups.end(), {text, profile, needsLowering});
  group->members.emplace_back(index, std::move(toolchain));
  return std::nullopt;
}

bool isValidOnLinux(const Source& source, Profile profile) {
  profile.platform = core::Platform::Linux;
  std::erase_if(profile.flags, [](llvm::StringRef flag) {
    return flag.starts_with("-fms-") || flag == "-fdelayed-template-parsing";
  });
  try {
    readCase(source, profile);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// A valid case may need more of the library than our stand-ins for its headers have.
std::variant<Case, Failure> readForGroup(const Source& source, const Profile& profile) {
  try {
    return readForTarget(source, profile);
  } catch (const InputError& error) {
    if (!core::usesOurHeaders(profile.platform) || source.isCoreText() ||
        !llvm::StringRef(source.text).contains("include") || !isValidOnLinux(source, profile))
      throw;
    return Failure{Failure::Kind::Lacks,
                   fmt::format("the headers of the {} target lack something: {}",
                               profile.platform == core::Platform::Msvc ? "MSVC" : "WebAssembly",
                               error.what())};
  }
}

/// Why the group's case cannot be read, if it cannot.
std::optional<Failure> join(std::vector<Reading>& readings, const Source& source,
                            const Group& group) {
  std::variant<Case, Failure> read = readForGroup({source.path, group.text}, group.profile);
  if (const auto* failure = std::get_if<Failure>(&read))
    return *failure;
  Case& translated = std::get<Case>(read);
  auto reading = llvm::find_if(readings, [&](const Reading& other) {
    return other.needsLowering == group.needsLowering && other.translated == translated;
  });
  if (reading == readings.end())
    reading = readings.insert(readings.end(), {std::move(translated), group.needsLowering});
  llvm::append_range(reading->members, group.members);
  return std::nullopt;
}

void checkReading(const Source& source, Reading reading, std::span<const Compiler> compilers,
                  CheckOptions checkOptions, unsigned jobs, std::vector<Results>& byCompiler) {
  checkOptions.inputForm.isThroughReference |= reading.needsLowering;
  auto chosen = std::make_unique<ExploredCase>(source, std::move(reading.translated), checkOptions);
  if (std::optional<Case> early = withEarlyEntries(*chosen))
    chosen = std::make_unique<ExploredCase>(source, std::move(*early), checkOptions);
  const ExploredCase& testCase = *chosen;
  targets::Environment environment(testCase.code.program);
  std::deque<CompilerRun> compilerRuns;
  for (auto& [index, toolchain] : reading.members)
    compilerRuns.emplace_back(testCase, environment, compilers[index], std::move(toolchain));
  system::inParallel(compilerRuns.size(), jobs, [&](size_t index) { compilerRuns[index].run(); });

  judge::Judge judge(testCase.code);
  judge.forkLimit = checkOptions.forkLimit.value_or(judge.forkLimit);
  for (auto [position, explored] : llvm::enumerate(testCase.entries))
    for (auto [number, path] : llvm::enumerate(explored.exploration.paths)) {
      system::throwIfInterrupted();
      judge.select(explored.entry, path, &explored.exploration.traces[number]);
      for (CompilerRun& compilerRun : compilerRuns)
        compilerRun.judgeNext(judge, position, number);
    }
  for (auto [member, compilerRun] : llvm::zip(reading.members, compilerRuns))
    byCompiler[member.first] = compilerRun.conclude(judge);
}

/// The entries to report on for a compiler that could not be tried.
Results entriesOf(const Source& source, const std::vector<Results>& byCompiler,
                  const CheckOptions& checkOptions) {
  if (auto tried =
          llvm::find_if(byCompiler, [](const Results& results) { return !results.empty(); });
      tried != byCompiler.end())
    return {tried->begin(), tried->end() - (tried->back().isFlaky ? 1 : 0)};
  Results results;
  try {
    Case read = readAlone(source);
    for (const core::Entry& entry : read.program.entries)
      if (checkOptions.entries.empty() || llvm::is_contained(checkOptions.entries, entry.name))
        results.push_back({.entry = entry.name, .location = entry.location});
  } catch (const InputError&) {
    results.clear();
  }
  return results.empty() ? Results{{.entry = records::wholeFile}} : results;
}

/// A target that cannot be run is compiled for crashes, and proved where that can be done.
Results checkForeign(const Source& source, const Compiler& compiler, const Toolchain& toolchain,
                     const CheckOptions& checkOptions) {
  std::string reason =
      fmt::format("the target {} cannot be run here", toolchain.profile.foreignTriple);
  Result whole = lookForCrash(source, compiler, reason);
  if (whole.isFault())
    return {whole};
  Results results;
  if (!whole.hasCompiled || !toolchain.hasModelledIr() || !compiler.isClang()) {
    for (const Result& known : entriesOf(source, {}, checkOptions)) {
      results.push_back(whole);
      std::tie(results.back().entry, results.back().location) =
          std::tie(known.entry, known.location);
    }
    return results;
  }
  for (const records::Proof& proof :
       prove(source, {&compiler, 1},
             {.entries = checkOptions.entries, .seconds = quickProofSeconds})) {
    Result& result = results.emplace_back(records::asResult(proof));
    result.hasCompiled = true;
    if (result.verdict == records::Verdict::Miscompiled)
      continue;
    result.reason =
        reason + "; " +
        (result.verdict == records::Verdict::Agrees ? "its IR is proved right" : result.reason);
    result.verdict = records::Verdict::Inconclusive;
    result.exhaustive = false;
  }
  return results;
}

std::vector<Results> checkWithOracle(const Source& source, std::span<const Compiler> compilers,
                                     const CheckOptions& checkOptions, unsigned jobs) {
  std::vector<Group> groups;
  std::vector<std::optional<Failure>> failures(compilers.size());
  std::vector<Results> byCompiler(compilers.size());
  for (auto [index, compiler] : llvm::enumerate(compilers)) {
    std::variant<Toolchain, Failure> configured =
        configureFor(source, compiler, checkOptions.inputForm);
    auto* toolchain = std::get_if<Toolchain>(&configured);
    if (toolchain)
      toolchain->profile.keepsHeaders = checkOptions.keepsHeaders;
    if (!toolchain)
      failures[index] = std::get<Failure>(configured);
    else if (!toolchain->profile.foreignTriple.empty())
      byCompiler[index] = checkForeign(source, compiler, *toolchain, checkOptions);
    else
      failures[index] = join(groups, source, std::move(*toolchain), index);
  }
  std::vector<Reading> readings;
  for (const Group& group : groups)
    if (std::optional<Failure> failure = join(readings, source, group))
      for (const auto& member : group.members)
        failures[member.first] = failure;
  for (Reading& reading : readings)
    checkReading(source, std::move(reading), compilers, checkOptions, jobs, byCompiler);
  for (auto [compiler, failure, results] : llvm::zip(compilers, failures, byCompiler))
    for (const Result& known : failure ? entriesOf(source, byCompiler, checkOptions) : Results{})
      results.push_back({.file = source.path,
                         .entry = known.entry,
                         .compiler = compiler.command(),
                         .family = std::string(compiler.familyName()),
                         .location = known.location,
                         .verdict = records::Verdict::Inconclusive,
                         .reason = failure->summary});
  return byCompiler;
}

/// A crash needs no model of the command. Any other blame does.
void withdrawExcusedBlames(const Source& source, const Compiler& compiler, Results& results) {
  for (Result& result : results) {
    if (!records::blamesCompiler(result.verdict) ||
        result.verdict == records::Verdict::CompilerCrash)
      continue;
    std::optional<std::string> excuse = compiler.excuse();
    auto configured = compiler.configure(driver::flagsOf(source));
    if (const auto* toolchain = std::get_if<Toolchain>(&configured);
        toolchain && result.paths != 0 && !toolchain->lackedFeature.empty())
      excuse =
          fmt::format("it compiles for {}, which this processor lacks", toolchain->lackedFeature);
    if (excuse)
      result.withdrawBlame(*excuse);
  }
}

bool mayBeRunUnvetted(const Source& source, const CheckOptions& checkOptions) {
  static const llvm::Regex main("(^|[^A-Za-z0-9_:])main[[:space:]]*\\(");
  return checkOptions.isDifferential && !source.isIr() && main.match(source.text);
}

/// A crash needs no oracle, and nor does a differential run.
std::vector<Results> checkAnyhow(const Source& source, std::span<const Compiler> compilers,
                                 const CheckOptions& checkOptions, unsigned jobs) {
  std::vector<Results> byCompiler(compilers.size());
  try {
    if (!source.isIr())
      return checkWithOracle(source, compilers, checkOptions, jobs);
    system::inParallel(compilers.size(), jobs, [&](size_t index) {
      byCompiler[index] = checkIr(source, compilers[index], checkOptions);
    });
  } catch (const PastLimit&) {
    throw;
  } catch (const InputError& error) {
    if (source.isCoreText())
      throw;
    system::inParallel(compilers.size(), jobs, [&](size_t index) {
      byCompiler[index] = {lookForCrash(source, compilers[index],
                                        std::string("the oracle cannot take it: ") + error.what())};
    });
    if (llvm::none_of(byCompiler, [&](const Results& one) {
          return one[0].isFault() || (one[0].hasCompiled && mayBeRunUnvetted(source, checkOptions));
        }))
      throw;
  }
  return byCompiler;
}

} // namespace

Results check(const Source& source, std::span<const Compiler> compilers,
              const CheckOptions& checkOptions, unsigned jobs) {
  if (llvm::any_of(compilers, std::mem_fn(&Compiler::baseline)))
    return checkAgainstBaselines(source, compilers, checkOptions, jobs);
  std::vector<Results> byCompiler = checkAnyhow(source, compilers, checkOptions, jobs);
  for (auto [compiler, results] : llvm::zip(compilers, byCompiler))
    withdrawExcusedBlames(source, compiler, results);
  std::vector<Result*> unjudged;
  for (Results& results : byCompiler)
    if (Result& only = results.front();
        only.hasCompiled &&
        ((only.entry == "main" && only.verdict == records::Verdict::Unsupported) ||
         only.entry == records::wholeFile))
      unjudged.push_back(&only);
  if (mayBeRunUnvetted(source, checkOptions))
    compareOutputs(source, compilers, unjudged);
  return system::interleave(std::move(byCompiler));
}

} // namespace unwindle::check
