#include "reports/render/terminal.h"

#include "oracle/core/table.h"
#include "reports/render/alignment.h"
#include "reports/render/unimplemented.h"

#include <fmt/format.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Locale.h>

#include <map>

namespace unwindle::render {

namespace {

constexpr size_t tokensBefore = 10;
constexpr size_t tokensAfter = 12;
constexpr size_t decisionLimit = 8;
constexpr size_t lineLimit = 5;
constexpr size_t sourceWidth = 140;
constexpr size_t compilerOutputLines = 12;

size_t widthOf(const std::string& text) {
  return std::max(llvm::sys::locale::columnWidth(text), 0);
}

std::string coverage(size_t paths, bool exhaustive, uint32_t undefined) {
  return fmt::format("{}, {}{}", counted(paths, "path"), exhaustive ? "exhausted" : "sampled",
                     undefined == 0 ? "" : fmt::format("; {} undefined and left out", undefined));
}

std::string listUnreached(std::span<const uint32_t> lines) {
  if (lines.empty())
    return "";
  return fmt::format("; no path reaches a call on line{} {}{}", lines.size() == 1 ? "" : "s",
                     fmt::join(lines.first(std::min(lines.size(), lineLimit)), ", "),
                     lines.size() > lineLimit ? ", ..." : "");
}

std::string quoteSource(const records::Difference& difference) {
  if (difference.sourceLine.empty())
    return "";
  size_t caret = std::min<size_t>(difference.location.column - 1, difference.sourceLine.size());
  size_t start = caret < sourceWidth ? 0 : caret - (sourceWidth / 2);
  std::string before =
      (start == 0 ? "" : "...") + printable(difference.sourceLine.substr(start, caret - start));
  size_t shown = start + sourceWidth - caret;
  std::string after = printable(difference.sourceLine.substr(caret, shown));
  return fmt::format("{:>5} | {}{}{}\n      | {:{}}^ {}\n", difference.location.line, before, after,
                     caret + shown < difference.sourceLine.size() ? "..." : "", "", widthOf(before),
                     difference.locationNote);
}

// On a long path, the calls that merely return say nothing.
std::string listDecisions(std::vector<std::string> decisions) {
  if (decisions.size() <= decisionLimit)
    return fmt::format("{}", fmt::join(decisions, ", "));
  std::erase_if(decisions, [](llvm::StringRef decision) { return !decision.contains(" throws"); });
  if (decisions.empty())
    return "every call returns";
  return fmt::format("{}; every other call returns", fmt::join(decisions, ", "));
}

std::string describe(const records::Result& result, const records::Difference& difference,
                     const std::string& compilers) {
  std::string text = printable(fmt::format(
      "{}: {} {}: {}", place(result.file, difference.location),
      difference.settled ? "miscompiled by" : "inconclusive for",
      (difference.symptom == records::engineSymptom ? "Cranelift, in the module from " : "") +
          compilers,
      difference.summary));
  text += "\n" + quoteSource(difference);
  auto row = [&](std::string_view name, const std::string& value) {
    if (!value.empty())
      text += fmt::format("  {:<10}{}\n", name, printable(value));
  };
  auto [expected, observed] = align(difference.expected, difference.observed);
  row("path", listDecisions(difference.decisions));
  row("expected", expected);
  row("observed", observed);
  // A blame may be withdrawn for a reason of its own, which leaves the rule as firm as it was.
  bool isFirm = difference.settled || (!result.reason.empty() &&
                                       core::describe(difference.rule).basis == core::Basis::Firm);
  if (difference.isRuleKnown)
    row("rule", (isFirm ? "" : "unsettled: ") + citeRule(difference.rule));
  for (const records::ListedBug& bug : difference.known)
    row("known bug", bug.title + (bug.tracker.empty() ? "" : " (" + bug.tracker + ")"));
  row("ran on", result.ranOn);
  row("replay", difference.replay);
  return text;
}

std::string describeAs(const records::Result& result, const std::string& compilers) {
  std::string text;
  if (const std::optional<records::Comparison>& comparison = result.comparison) {
    text = printable(fmt::format("{}: {}: {}: {} on {}, and {} on the baseline {}",
                                 place(result.file, result.location), result.entry,
                                 records::changeNames[core::indexOf(comparison->change)],
                                 nameOf(result.verdict), compilers, nameOf(comparison->verdict),
                                 comparison->baseline)) +
           "\n";
    if (!result.isFault() && comparison->change != records::Comparison::Change::NotSettled)
      return text;
  }
  for (const records::Difference& difference : result.differences)
    text += describe(result, difference, compilers);
  std::string where = place(result.file, result.location);
  std::string line;
  if (result.verdict == records::Verdict::Agrees) {
    line = fmt::format("{}: {} agrees on {} ({})", where, result.entry, compilers,
                       coverage(result.paths, result.exhaustive, result.undefinedPaths) +
                           listUnreached(result.unreachedLines) +
                           (result.leftOut.empty() ? "" : "; no path has " + result.leftOut));
  } else if (!result.reason.empty()) {
    // Another verdict may have taken precedence over what the reason is for.
    std::string_view verdict = result.verdict == records::Verdict::Miscompiled
                                   ? "not fully checked"
                                   : nameOf(result.verdict);
    line =
        fmt::format("{}: {}: {} on {}: {}", where, result.entry, verdict, compilers, result.reason);
  }
  if (!line.empty())
    text += printable(line) + "\n";
  llvm::StringRef output = result.compilerOutput;
  for (size_t shown = 0; shown < compilerOutputLines && !output.empty(); ++shown) {
    text += "  | " + printable(output.split('\n').first.take_front(sourceWidth * 2)) + "\n";
    output = output.split('\n').second;
  }
  return text;
}

/// Equal for results that one report can stand for.
std::string gist(records::Result result) {
  for (records::Difference& difference : result.differences)
    difference.replay.clear();
  return describeAs(result, "");
}

} // namespace

std::string citeRule(core::Rule rule) {
  const core::RuleInfo& info = core::describe(rule);
  return fmt::format("{}{} {}", info.clause, info.clause.ends_with(']') ? "" : ":", info.sentence);
}

std::pair<std::string, std::string> align(std::span<const std::string> expected,
                                          std::span<const std::string> observed) {
  std::vector<Pairing> pairs = pairUp(expected, observed, tokensBefore, tokensAfter);
  size_t start = pairs.empty() ? 0 : pairs[0].expected.value_or(0);
  std::string upper = start == 0 ? "" : "... ";
  std::string lower = upper;
  size_t expectedShown = start;
  size_t observedShown = start;
  for (auto [due, seen] : pairs) {
    std::string above = due ? printable(expected[expectedShown++]) : "";
    std::string below = seen ? printable(observed[observedShown++]) : "";
    size_t width = std::max(widthOf(above), widthOf(below)) + 1;
    upper += above + std::string(width - widthOf(above), ' ');
    lower += below + std::string(width - widthOf(below), ' ');
  }
  auto finish = [&](const std::string& line, bool isCut) {
    return isCut ? line + "..." : llvm::StringRef(line).rtrim().str();
  };
  return {finish(upper, expectedShown < expected.size()),
          finish(lower, observedShown < observed.size())};
}

std::string describe(const records::Result& result) { return describeAs(result, result.compiler); }

std::string describe(std::span<const records::Result> results) {
  llvm::MapVector<std::string, std::vector<const records::Result*>, std::map<std::string, unsigned>>
      groups;
  std::map<records::Verdict, unsigned> tally;
  records::Comparisons changes;
  for (const records::Result& result : results) {
    groups[gist(result)].push_back(&result);
    ++tally[result.verdict];
    if (result.comparison)
      ++changes[result.comparison->change];
  }
  std::string text;
  for (const auto& [key, members] : groups) {
    std::vector<std::string_view> compilers;
    for (const records::Result* member : members)
      compilers.emplace_back(member->compiler);
    text += describeAs(*members[0], fmt::format("{}", fmt::join(compilers, ", ")));
  }
  return text + describeUnimplemented(results) +
         fmt::format("{}: {}\n", counted(results.size(), "result"), listTally(tally)) +
         describe(changes);
}

std::string describe(const records::Comparisons& changes) {
  std::vector<std::string> counts;
  counts.reserve(changes.size());
  for (auto [change, count] : changes)
    counts.push_back(fmt::format("{} {}", count, records::changeNames[core::indexOf(change)]));
  return counts.empty() ? "" : fmt::format("against the baseline: {}\n", fmt::join(counts, ", "));
}

std::string describe(const records::Traces& traces) {
  std::string text = printable(fmt::format(
                         "{}: {} ({})", place(traces.file, traces.location), traces.entry,
                         coverage(traces.paths.size(), traces.exhaustive, traces.undefinedPaths))) +
                     "\n";
  for (const records::Traces::Path& path : traces.paths)
    text += printable(fmt::format("  {}    [{}]", fmt::join(path.tokens, " "), path.text)) + "\n";
  return text;
}

std::string describe(std::span<const records::Health> compilers) {
  std::string text = "Compilers:\n";
  size_t width = 0;
  for (const records::Health& health : compilers)
    width = std::max(width, health.compiler.size());
  for (const records::Health& health : compilers)
    text += printable(fmt::format("  {:<{}} {}", health.compiler, width,
                                  health.problem.empty() ? "works (" + health.version + ")"
                                                         : "does not work: " + health.problem)) +
            "\n";
  if (compilers.empty())
    text += "  none was found on the PATH\n";
  return text +
         "To get more on Debian 12: apt-get install g++-11 g++-12 clang-16 clang-19 clang-22\n"
         "For the Windows targets: apt-get install wine wine64 g++-mingw-w64-x86-64-win32, then "
         "scripts/fetch-vcruntime\n"
         "For WebAssembly: scripts/fetch-wasmtime\n"
         "To test any other build: unwindle check FILE -c '/path/to/clang++ -O2'\n";
}

} // namespace unwindle::render
