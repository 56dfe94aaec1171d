// Paths are compared one by one, so that an old bug in an entry hides no new one on its other
// paths.

#include "harness/check/modes/comparison.h"

#include "lowering/driver/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::check {

using driver::Compiler;
using records::Difference;
using records::Result;
using records::Verdict;
using Change = records::Comparison::Change;

namespace {

bool hasRefused(const Result& result) {
  return result.verdict == Verdict::CompilerCrash || result.verdict == Verdict::Rejected;
}

/// A build with no assertions names none, and so is like any other crash.
bool refusesAlike(const Result& left, const Result& right) {
  std::string one = driver::readCrash(left.compilerOutput).assertion;
  std::string other = driver::readCrash(right.compilerOutput).assertion;
  return left.verdict == right.verdict && (one.empty() || other.empty() || one == other);
}

class Comparer {
public:
  Comparer(const Source& source, const CheckOptions& checkOptions)
      : source(source), checkOptions(checkOptions) {}

  /// The settled differences of `result` on paths that `other` gets right, one for each cause.
  std::vector<Difference> faultsOnlyIn(const Result& result, const Compiler& compiler,
                                       const Result& other, const Compiler& otherCompiler) const {
    if (result.verdict != Verdict::Miscompiled)
      return {};
    // A proof, which stands in for runs on a foreign target, has no records.
    if (result.records.empty())
      return other.verdict == Verdict::Agrees ? result.differences : std::vector<Difference>{};
    auto isRightInOther = [&](const std::string& path) {
      // Compilers that read the case differently may have been given other paths.
      std::map<std::string, records::PathRecord> records =
          other.records.contains(path) || other.paths == 0
              ? other.records
              : rerun(result, otherCompiler, path).records;
      return records.contains(path) && records.at(path).isRight;
    };
    std::vector<Difference> found;
    auto keep = [&](const Difference& difference) {
      if (difference.settled && isRightInOther(difference.path) &&
          llvm::none_of(found,
                        [&](const Difference& each) { return each.cause() == difference.cause(); }))
        found.push_back(difference);
    };
    llvm::for_each(result.differences, keep);
    // Only the shortest path of each symptom has been explained, and both may get that one wrong.
    auto hidden = llvm::find_if(result.records, [&](const auto& each) {
      return !each.second.isRight && other.records.contains(each.first) &&
             other.records.at(each.first).isRight;
    });
    if (found.empty() && hidden != result.records.end())
      llvm::for_each(rerun(result, compiler, hidden->first).differences, keep);
    return found;
  }

  Change changeOf(Result& after, const Compiler& compiler, const Result& before,
                  const Compiler& baseline) const {
    bool wasJudged = before.verdict == Verdict::Agrees || before.paths != 0;
    if (hasRefused(after)) {
      if (hasRefused(before))
        return refusesAlike(after, before) ? Change::WrongInBoth : Change::NotSettled;
      // The oracle need not judge what the baseline compiles, for a crash to be new.
      return wasJudged || before.hasCompiled ? Change::Regressed : Change::NotSettled;
    }
    if (std::vector<Difference> faults = faultsOnlyIn(after, compiler, before, baseline);
        !faults.empty()) {
      for (Difference& fault : faults)
        fault.replay += " --baseline " + driver::quoteForShell(baseline.command());
      // A regression is one, whatever bug it brings back.
      for (Difference& fault : faults)
        if (llvm::any_of(fault.known, [](const records::ListedBug& bug) { return bug.isShipped; }))
          fault.known.clear();
      after.differences = std::move(faults);
      return Change::Regressed;
    }
    if (after.verdict == Verdict::Miscompiled)
      return before.verdict == Verdict::Miscompiled && isWitnessed(after, before, baseline)
                 ? Change::WrongInBoth
                 : Change::NotSettled;
    if (after.verdict == Verdict::Agrees && records::blamesCompiler(before.verdict))
      return hasRefused(before) || !faultsOnlyIn(before, baseline, after, compiler).empty()
                 ? Change::Fixed
                 : Change::NotSettled;
    bool differs = llvm::any_of(after.records, [&](const auto& each) {
      auto old = before.records.find(each.first);
      return old != before.records.end() && old->second.traceHash != each.second.traceHash;
    });
    if (after.verdict == Verdict::Agrees && before.verdict == Verdict::Agrees)
      return differs ? Change::WithinLatitude : Change::Same;
    // What both do alike under an unsettled rule, the patch has not changed.
    return !differs && after.paths != 0 && after.reason.empty() && before.reason.empty() &&
                   after.verdict == before.verdict
               ? Change::Same
               : Change::NotSettled;
  }

private:
  /// Whether the baseline gives each wrong trace too, unless known bugs explain it. An old bug
  /// might otherwise hide a new one on its own path.
  bool isWitnessed(const Result& after, const Result& before, const Compiler& baseline) const {
    return llvm::all_of(after.records, [&](const auto& each) {
      const auto& [path, own] = each;
      auto old = before.records.find(path);
      return own.isRight || own.isKnown ||
             (old != before.records.end() ? old->second
                                          : rerun(after, baseline, path).records[path])
                     .traceHash == own.traceHash;
    });
  }

  Result rerun(const Result& like, const Compiler& compiler, const std::string& path) const try {
    CheckOptions one = checkOptions;
    one.entries = {like.entry};
    one.path = path;
    one.mayHaveUnusedDecisions = true;
    for (Result& result : check(source, {&compiler, 1}, one))
      if (result.records.contains(path))
        return std::move(result);
    return {};
  } catch (const InputError&) {
    // As this compiler reads the case, it has no such path.
    return {};
  }

  const Source& source;
  const CheckOptions& checkOptions;
};

} // namespace

std::vector<Result> checkAgainstBaselines(const Source& source, std::span<const Compiler> compilers,
                                          CheckOptions checkOptions, unsigned jobs) {
  std::vector<Compiler> all;
  auto add = [&](const Compiler& compiler) {
    if (std::ranges::count(all, compiler.command(), &Compiler::command) == 0)
      all.push_back(compiler.withoutBaseline());
  };
  for (const Compiler& compiler : compilers) {
    add(compiler);
    if (compiler.baseline())
      add(*compiler.baseline());
  }
  checkOptions.recordsPaths = true;
  const std::vector<Result> plain = check(source, all, checkOptions, jobs);
  // Overloads share a name, so the nth result of a name goes with the nth.
  std::map<std::pair<std::string, std::string>, std::vector<const Result*>> byEntry;
  for (const Result& result : plain)
    byEntry[{result.compiler, result.entry}].push_back(&result);

  Comparer comparer(source, checkOptions);
  std::vector<Result> results;
  for (const Result& result : plain)
    for (const Compiler& compiler : compilers) {
      if (result.compiler != compiler.command())
        continue;
      Result& after = results.emplace_back(result);
      if (const Compiler* baseline = compiler.baseline()) {
        const std::vector<const Result*>& own = byEntry[{result.compiler, result.entry}];
        const std::vector<const Result*>& others = byEntry[{baseline->command(), result.entry}];
        size_t nth = llvm::find(own, &result) - own.begin();
        Result before = nth < others.size() ? *others[nth]
                                            : Result{.verdict = Verdict::Inconclusive,
                                                     .hasCompiled = result.isFlaky};
        after.comparison = {comparer.changeOf(after, compiler.withoutBaseline(), before, *baseline),
                            baseline->command(), before.verdict};
      }
      after.records.clear();
    }
  return results;
}

} // namespace unwindle::check
