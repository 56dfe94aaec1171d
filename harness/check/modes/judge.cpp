// Each case is judged by its core text, which means the same to every later release.

#include "harness/check/crashes.h"
#include "harness/check/difference.h"
#include "harness/check/modes/export.h"
#include "harness/targets/runtime/receipt.h"
#include "harness/targets/trace_reader.h"
#include "lowering/driver/diagnostics.h"
#include "lowering/driver/vetting.h"
#include "oracle/text/parser.h"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>
#include <set>

namespace unwindle::check {

using llvm::json::ObjectMapper;
using llvm::json::Value;
using records::Result;
using records::Verdict;
using std::filesystem::path;

namespace {

struct ExportedEntry {
  uint64_t index = 0;
  std::vector<std::string> paths;
  bool exhaustive = false;
  bool isUnsupported = false;
  std::string reason;
  std::string excuse; ///< For any wrong trace. Format 1 has none.
};

struct ExportedCase {
  std::string folder;
  std::string source;
  std::string file;
  std::vector<ExportedEntry> entries;
  /// Format 1 has none of these, and its traces no receipt.
  std::string stamp;
  std::string sourceHash;
  driver::Flags flags; ///< Those that `export` was given.
};

struct Manifest {
  int format = 0;
  std::vector<ExportedCase> cases;
};

// LLVM finds these by their name.
// NOLINTBEGIN(readability-identifier-naming)

bool fromJSON(const Value& value, ExportedEntry& entry, llvm::json::Path place) {
  ObjectMapper from(value, place);
  return from && from.map("index", entry.index) && from.map("paths", entry.paths) &&
         from.map("exhaustive", entry.exhaustive) && from.map("unsupported", entry.isUnsupported) &&
         from.map("reason", entry.reason) && from.mapOptional("excuse", entry.excuse);
}

bool fromJSON(const Value& value, ExportedCase& exported, llvm::json::Path place) {
  ObjectMapper from(value, place);
  return from && from.map("folder", exported.folder) && from.map("source", exported.source) &&
         from.map("file", exported.file) && from.map("entries", exported.entries) &&
         from.mapOptional("stamp", exported.stamp) &&
         from.mapOptional("source_hash", exported.sourceHash) &&
         from.mapOptional("flags", exported.flags);
}

bool fromJSON(const Value& value, Manifest& manifest, llvm::json::Path place) {
  ObjectMapper from(value, place);
  return from && from.map("format", manifest.format) &&
         (manifest.format > exportFormat || from.map("cases", manifest.cases));
}

// NOLINTEND(readability-identifier-naming)

/// Empty if the file is not there.
std::string noteIn(const path& file) {
  return std::filesystem::exists(file) ? llvm::StringRef(system::readSource(file).text).trim().str()
                                       : "";
}

uint64_t hashFiles(const path& folder, std::span<const char* const> names) {
  uint64_t hash = 0;
  for (const char* name : names)
    if (auto file = llvm::MemoryBuffer::getFile((folder / name).string()))
      hash = plan::hashContents((*file)->getBufferStart(), (*file)->getBufferSize(), hash);
  return hash;
}

/// Why the folder has no traces that are of this case and this build. Empty if it has.
std::string whyNoTraces(const path& folder, const ExportedCase& exported) {
  std::ifstream traces(folder / "traces", std::ios::binary);
  if (!traces)
    return "it has no traces";
  if (exported.stamp.empty())
    return "";
  plan::Receipt receipt{};
  if (!traces.read(reinterpret_cast<char*>(&receipt), sizeof receipt))
    return "the traces are damaged, or end early";
  if (std::to_string(receipt.planStamp) != exported.stamp)
    return "its traces are those of another case, or of another export";
  if (receipt.programStamp != receipt.planStamp)
    return "its traces come from a program that was built for another case or export";
  if (std::to_string(receipt.source) != exported.sourceHash ||
      receipt.source != hashFiles(folder, plan::sourceFiles))
    return "its source was changed after the export";
  if (receipt.notes != hashFiles(folder, plan::noteFiles) ||
      (std::filesystem::exists(folder / plan::programFiles[0]) &&
       receipt.program != hashFiles(folder, plan::programFiles)))
    return "its traces are those of another build, or of an earlier trip";
  return "";
}

/// The compiler is on another machine and cannot be asked, so only plain flags pass.
std::optional<std::string> unknownFlagOfBuild(const path& folder) {
  static const llvm::Regex harmless("^[-/]((clang:-)?O[^ ]*|Z[7iIo]|[wW][^ ,]*|nologo|G[FLSwy]-?|"
                                    "guard:(cf|ehcont)-?|M[DT]d?|g[0-3]?|flto(=.*)?)$");
  std::string exported = noteIn(folder / "compile.rsp");
  std::string command = noteIn(folder / "compiler.txt");
  for (llvm::StringRef word : llvm::drop_begin(llvm::split(command, ' '))) {
    word = word.trim('"');
    if (word.find_first_of("-/@") == 0 && !harmless.match(word) &&
        !llvm::StringRef(exported).contains(fmt::format("\"/{}\"", word.drop_front().str())) &&
        !llvm::is_contained(driver::vouchedFlags(), word))
      return word.str();
  }
  return std::nullopt;
}

class ReturnedCase {
public:
  ReturnedCase(const path& folder, const ExportedCase& exported, std::string system)
      : folder(folder), system(std::move(system)), lack(whyNoTraces(folder, exported)),
        flags(exported.flags),
        testCase({exported.file, system::readSource(folder / exported.source).text},
                 {core::text::parse(system::readSource(folder / "case.core").text,
                                    (folder / "case.core").string())},
                 {.explores = false}),
        traces(folder / "traces", testCase.code.program,
               exported.stamp.empty() ? 0 : sizeof(plan::Receipt)),
        judge(testCase.code) {}

  /// The entries must come in the order of the manifest.
  Result judgeNext(const ExportedEntry& exported) {
    const core::Entry& entry = testCase.code.program.entries.at(exported.index);
    std::string compiler = noteIn(folder / "compiler.txt");
    Result result{.file = testCase.source.path,
                  .entry = entry.name,
                  .compiler = compiler.empty() ? "the compiler that built it" : compiler,
                  .location = entry.location,
                  .exhaustive = exported.exhaustive,
                  .reason = exported.reason,
                  .ranOn = system};
    if (!lack.empty())
      return unbuilt(std::move(result));
    symptoms.clear();
    hasEndedPath = false;
    for (const std::string& text : exported.paths)
      judgePath(entry, paths::parsePath(text, testCase.code.program), result);
    std::ranges::sort(result.differences, std::greater(), &records::Difference::settled);
    if (result.paths == 0 && result.reason.empty())
      result.reason = "none of its paths could be run";
    else if (!hasEndedPath && result.reason.empty())
      result.reason = paths::pastCallLimit();
    result.exhaustive &= result.reason.empty();
    if (!result.differences.empty() && result.differences[0].settled)
      result.verdict = Verdict::Miscompiled;
    else if (!result.reason.empty() || result.wrongPaths != 0)
      result.verdict = exported.isUnsupported ? Verdict::Unsupported : Verdict::Inconclusive;
    if (result.verdict == Verdict::Miscompiled && !exported.excuse.empty())
      result.withdrawBlame(exported.excuse);
    if (result.verdict == Verdict::Miscompiled)
      if (std::optional<std::string> flag = unknownFlagOfBuild(folder))
        result.withdrawBlame(driver::excuseFor(*flag));
    return result;
  }

private:
  Result unbuilt(Result result) const {
    system::Outcome log{.code = 1, .errors = noteIn(folder / "build.log")};
    result.verdict = Verdict::Inconclusive;
    result.exhaustive = false;
    result.reason = lack + "; see " + (folder / "build.log").string();
    if (llvm::Regex("(^|\n|: )fatal error C1001: ").match(log.errors))
      noteCrash(result,
                {driver::Failure::Kind::Crashed, "internal compiler error C1001", log.errors});
    else if (driver::Failure failure = driver::classify(log);
             failure.kind == driver::Failure::Kind::Crashed)
      noteCrash(result, failure);
    return result;
  }

  void judgePath(const core::Entry& entry, const paths::Path& taken, Result& result) {
    judge::Trace observed;
    if (!traces.next(observed)) {
      result.reason = "the traces are damaged, or end early";
      return;
    }
    judge.select(entry, taken);
    judge::Judgement judgement = judge.judge(observed, habits);
    if (judgement.outcome == judge::Judgement::Outcome::NotJudged) {
      if (!judgement.stopReason->isUnspecified)
        result.reason = explain(*judgement.stopReason);
      return;
    }
    bool isWrong = judgement.outcome == judge::Judgement::Outcome::Wrong;
    if (isWrong && system.ends_with("under Wine") &&
        (judgement.hazards | paths::follow(testCase.code, entry, taken).hazards.at(0)) != 0) {
      result.reason = "a wrong path depends on what Wine's own runtime may get wrong";
      return;
    }
    ++result.paths;
    hasEndedPath |= observed.size() <= core::callLimit ||
                    observed[observed.size() - 1].id != core::indexOf(core::Ending::Cut);
    result.wrongPaths += isWrong ? 1 : 0;
    if (!isWrong || !symptoms.insert(judgement.symptom).second)
      return;
    records::Difference difference = describeDifference(
        testCase, entry, taken, observed,
        judge::diagnose(testCase.code, entry, taken, observed, judgement, habits), result.compiler);
    difference.replay =
        fmt::format("unwindle export {} --entry {} --path {}", driver::quoteForShell(result.file),
                    driver::quoteForShell(entry.name), driver::quoteForShell(difference.path));
    if (!flags.empty())
      difference.replay += " -- " + driver::joinCommand(flags);
    if (llvm::none_of(result.differences,
                      [&](const auto& other) { return other.cause() == difference.cause(); }))
      result.differences.push_back(std::move(difference));
  }

  path folder;
  std::string system;
  std::string lack;
  driver::Flags flags;
  ExploredCase testCase;
  targets::TraceReader traces;
  judge::Judge judge;
  judge::Habits habits;
  std::set<uint64_t> symptoms;
  bool hasEndedPath = false;
};

} // namespace

std::vector<Result> judgeExport(const path& folder) {
  llvm::Expected<Manifest> manifest =
      llvm::json::parse<Manifest>(system::readSource(folder / exportManifest).text);
  if (!manifest)
    throw InputError(fmt::format("{} is damaged: {}", (folder / exportManifest).string(),
                                 llvm::toString(manifest.takeError())));
  if (manifest->format > exportFormat)
    throw InputError(
        fmt::format("the export in '{}' has format {}, which needs a later release of unwindle",
                    folder.string(), manifest->format));
  std::string system = noteIn(folder / "system.txt");
  if (system.empty())
    throw InputError(fmt::format("run.bat has not been run in '{}'", folder.string()));
  std::erase(system, '\r');
  std::ranges::replace(system, '\n', ' ');
  std::vector<Result> results;
  for (const ExportedCase& exported : manifest->cases) {
    ReturnedCase returned(folder / exported.folder, exported, system);
    for (const ExportedEntry& entry : exported.entries)
      results.push_back(returned.judgeNext(entry));
  }
  return results;
}

} // namespace unwindle::check
