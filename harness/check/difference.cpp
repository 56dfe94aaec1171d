#include "harness/check/difference.h"

#include "lowering/driver/flags.h"
#include "oracle/judge/circumstances.h"
#include "oracle/judge/render.h"
#include "oracle/paths/unused_decisions.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::check {

using judge::Detail;

namespace {

std::string lineOf(llvm::StringRef text, uint32_t number) {
  for (uint32_t line = 1; line < number; ++line)
    text = text.split('\n').second;
  return number == 0 ? "" : text.split('\n').first.rtrim().str();
}

size_t agreementOf(const judge::Rendering& first, const judge::Rendering& second) {
  return std::ranges::mismatch(first.tokens, second.tokens).in1 - first.tokens.begin();
}

std::string partingOf(const judge::Rendering& expected, const judge::Rendering& seen) {
  size_t at = agreementOf(expected, seen);
  if (expected.tokens == seen.tokens)
    return "the traces part";
  auto tokenOf = [&](const judge::Rendering& trace) {
    return at < trace.tokens.size() ? trace.tokens[at] : "the end";
  };
  return fmt::format("the traces part where {} is due and {} is seen", tokenOf(expected),
                     tokenOf(seen));
}

std::string outputOf(const judge::Trace& trace) {
  std::string output;
  for (size_t index = 0; index < trace.size(); ++index)
    if (trace[index].kind == core::EventKind::Output &&
        trace[index].id >> 8 == core::standardOutput)
      output += static_cast<char>(trace[index].id);
  return output;
}

} // namespace

records::Difference describeDifference(const ExploredCase& testCase, const core::Entry& entry,
                                       const paths::Path& path, const judge::Trace& observed,
                                       const judge::Diagnosis& diagnosis,
                                       const std::string& compiler) {
  const machine::Code& code = testCase.code;
  judge::Trace permitted = diagnosis.expected.trace(&observed, diagnosis.divergence);
  Detail detail = std::max(judge::detailFor(code, permitted), judge::detailFor(code, observed));
  auto render = [&](const judge::Trace& trace) {
    return judge::render(code, entry, path, trace, detail);
  };
  if (diagnosis.symptom == judge::Symptom::WrongValue)
    detail = Detail::Members;
  judge::Rendering expected = render(permitted);
  judge::Rendering seen = render(observed);
  if (const std::optional<judge::MemoryDifference>& memory = diagnosis.memory) {
    size_t position = std::min(seen.positions[memory->item], expected.tokens.size());
    expected.tokens.insert(expected.tokens.begin() + position, memory->due);
    seen.tokens.insert(seen.tokens.begin() + position, memory->seen);
  } else if (detail != Detail::Members && agreementOf(expected, seen) == expected.tokens.size()) {
    detail = Detail::Members;
    expected = render(permitted);
    seen = render(observed);
  }
  std::string summary = diagnosis.isChecked ? diagnosis.summary : partingOf(expected, seen);
  if (seen.tokens == expected.tokens && !testCase.source.isIr())
    summary += "; the traces read alike, but their objects lie at other offsets from each other";

  using driver::quoteForShell;
  // A replay would refuse a decision that is not used. IR has no program to ask.
  std::string pathText = paths::printPath(
      testCase.source.isIr() ? path : paths::withoutUnusedDecisions(code, entry, path),
      code.program);
  std::string replay = fmt::format("unwindle check {} -c {}{}", quoteForShell(testCase.source.path),
                                   quoteForShell(compiler), testCase.inputForm.flags());
  if (!entry.isMain || !seen.decisions.empty())
    replay +=
        fmt::format(" --entry {} --path {}", quoteForShell(entry.name), quoteForShell(pathText));
  judge::Circumstances circumstances = judge::circumstancesOf(code, diagnosis);
  // A place in core text is one in the C++ that it came from, and a cleanup need not name its
  // object.
  core::Location location =
      diagnosis.isChecked ? diagnosis.location : diagnosis.expected.locations[diagnosis.divergence];
  if (testCase.source.isCoreText())
    location = {};
  return {std::move(summary),
          std::string(judge::nameOf(diagnosis.symptom)),
          diagnosis.rule,
          diagnosis.settled,
          location,
          lineOf(testCase.source.text, location.line),
          diagnosis.isChecked ? diagnosis.locationNote : "the traces part here",
          pathText,
          seen.decisions,
          expected.tokens,
          seen.tokens,
          replay,
          std::string(circumstances.object),
          std::string(circumstances.exit),
          std::move(circumstances.landmarks),
          std::move(circumstances.callsMade),
          /*pathNumber=*/0,
          diagnosis.isGuess,

          diagnosis.isRuleKnown || !diagnosis.settled,
          entry.isMain ? outputOf(permitted) : ""};
}

void relocate(records::Result& result, const std::string& path) {
  for (std::string* message : {&result.reason, &result.compilerOutput}) {
    std::vector<std::string> lines;
    for (llvm::StringRef line : llvm::split(*message, '\n'))
      lines.push_back(line.consume_front(result.file + ":") ? path + ":" + line.str() : line.str());
    *message = llvm::join(lines, "\n");
  }
  std::string old = " " + driver::quoteForShell(std::exchange(result.file, path)) + " ";
  for (records::Difference& difference : result.differences)
    if (size_t at = difference.replay.find(old); at != std::string::npos)
      difference.replay.replace(at + 1, old.size() - 2, driver::quoteForShell(path));
}

} // namespace unwindle::check
