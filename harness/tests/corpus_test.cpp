// Holds the oracle and the installed compilers to the headers that corpus/README.md describes.

#include "harness/check/check.h"
#include "harness/check/modes/traces.h"
#include "harness/tests/runtime_choice.h"
#include "lowering/system/parallel.h"

#include "oracle/text/parser.h"
#include "oracle/text/printer.h"
#include "reports/render/terminal.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <llvm/Support/Process.h>
#include <set>
#include <thread>

namespace unwindle::harness {
namespace {

using records::Result;
using records::Verdict;

using core::Platform;

/// Every header records these. Any other compiler is tried only where a header names it.
const std::map<Platform, std::vector<std::string>> recorded = {
    {Platform::Linux, {"g++-11", "g++-12", "clang++-16", "clang++-19", "clang++-22"}},
    {Platform::Mingw, {"x86_64-w64-mingw32-g++", "clang++-16", "clang++-19", "clang++-22"}},
    {Platform::Msvc, {"clang++-16", "clang++-19", "clang++-22"}},
    {Platform::Wasm32, {"clang++-22"}}};

struct CorpusCase {
  Source source;

  std::vector<std::string> field(const std::string& key) const {
    std::vector<std::string> values;
    for (llvm::StringRef line : llvm::split(source.text, '\n'))
      if (line.consume_front("// " + key + ":"))
        values.push_back(line.trim().str());
    return values;
  }

  bool lists(const std::string& key, const std::string& program, const std::string& level) const {
    llvm::Regex item("(^|[ ,;])" + llvm::Regex::escape(program) +
                     (key == "lacking" ? "(,|$)" : " (-O./)*" + level));
    return llvm::any_of(field(key), [&](const std::string& value) { return item.match(value); });
  }
};

std::vector<CorpusCase> readCorpus() {
  std::vector<CorpusCase> cases;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(UNWINDLE_SOURCE_DIR "/corpus"))
    if (llvm::is_contained({".cpp", ".c"}, std::string_view(file.path().extension().c_str())))
      cases.push_back({system::readSource(file.path())});
  return cases;
}

void expectOracle(const CorpusCase& item) {
  Case translated = readCase(item.source, driver::profileFor(item.source));
  EXPECT_TRUE(core::text::parse(core::text::print(translated.program), "printed.core") ==
              translated.program);
  EXPECT_FALSE(item.field("expect").empty() && item.field("trace").empty())
      << "it has no expectation";
  if (!item.field("expect").empty()) {
    records::Traces traces = check::tracesOf({item.source, translated, {}})[0];
    EXPECT_THAT(item.field("expect"),
                testing::Contains(
                    llvm::StringRef(traces.output.value_or(traces.stopReason)).rtrim().str()));
  }
  for (llvm::StringRef line : item.field("trace")) {
    auto [entry, rest] = line.split(" [");
    auto [path, tokens] = rest.split("] ");
    records::Traces traces =
        check::tracesOf({item.source, translated, {1, {entry.str()}, path.str()}})[0];
    EXPECT_EQ(traces.paths.empty() ? traces.stopReason : llvm::join(traces.paths[0].tokens, " "),
              tokens.str());
  }
}

std::pair<llvm::StringRef, llvm::StringRef> programAndLevelOf(llvm::StringRef command) {
  auto [program, flags] = command.split(' ');
  return {program, flags.split(' ').first};
}

void expectCompiler(const CorpusCase& item, const std::string& command,
                    std::vector<Result> results) {
  std::erase_if(results, [&](const Result& result) { return result.compiler != command; });
  auto [program, level] = programAndLevelOf(command);
  bool isUnsettled = item.field("basis").at(0) == "unsettled";
  bool differs = llvm::any_of(results, [&](const Result& result) {
    return blamesCompiler(result.verdict) || (isUnsettled && !result.differences.empty());
  });
  auto all = [&](Verdict verdict) {
    return llvm::all_of(results, [&](const Result& result) { return result.verdict == verdict; });
  };
  std::string report = render::describe(results);
  if (item.lists("shows-on", program.str(), level.str())) {
    EXPECT_TRUE(differs) << (all(Verdict::Agrees) ? "a known failure has begun to pass:\n" : "")
                         << report;
    EXPECT_FALSE(isUnsettled &&
                 std::ranges::count(results, Verdict::Miscompiled, &Result::verdict) != 0)
        << report;
  } else {
    EXPECT_TRUE(
        all(item.lists("lacking", program.str(), "") ? Verdict::Inconclusive : Verdict::Agrees))
        << report;
  }
}

std::vector<CorpusCase> casesFor(Platform platform) {
  std::vector<CorpusCase> cases = readCorpus();
  std::erase_if(cases, [&](const CorpusCase& item) {
    return driver::profileFor(item.source).platform != platform;
  });
  EXPECT_FALSE(cases.empty());
  return cases;
}

void expectHeaders(Platform platform) {
  std::set<std::string> programs(recorded.at(platform).begin(), recorded.at(platform).end());
  for (const std::string& program :
       driver::splitCommand(llvm::sys::Process::GetEnv("UNWINDLE_CORPUS_COMPILERS").value_or("")))
    programs.insert(program);
  std::vector<driver::Compiler> installed;
  for (const std::string& program : programs)
    // GNU ld is a quarter of this test's time, so it links only half of the builds.
    for (const char* level : {" -O0", platform == Platform::Linux ? " -O2 -fuse-ld=lld" : " -O2"})
      installed.emplace_back(program + level);

  std::vector<CorpusCase> cases = casesFor(platform);
  system::inParallel(cases.size(), std::thread::hardware_concurrency(), [&](size_t index) {
    const CorpusCase& item = cases[index];
    SCOPED_TRACE(item.source.path);
    expectOracle(item);
    std::vector<driver::Compiler> compilers;
    for (const driver::Compiler& compiler : installed) {
      auto [program, level] = programAndLevelOf(compiler.command());
      auto lists = [&](const char* key) { return item.lists(key, program.str(), level.str()); };
      if (!lists("sometimes-on") && (llvm::is_contained(recorded.at(platform), program) ||
                                     lists("shows-on") || lists("right-on")))
        compilers.push_back(compiler);
    }
    std::vector<Result> results = check::check(item.source, compilers);
    for (const driver::Compiler& compiler : compilers)
      expectCompiler(item, compiler.command(), results);
  });
}

TEST(Corpus, LinuxCasesDoWhatTheirHeadersSay) { expectHeaders(Platform::Linux); }

TEST(Corpus, MingwCasesDoWhatTheirHeadersSay) { expectHeaders(Platform::Mingw); }

TEST(Corpus, WasmCasesDoWhatTheirHeadersSay) { expectHeaders(Platform::Wasm32); }

TEST(Corpus, MsvcCasesDoWhatTheirHeadersSay) {
  UNWINDLE_REQUIRE_MICROSOFT_RUNTIME();
  expectHeaders(Platform::Msvc);
}

TEST(Corpus, WinesOwnRuntimeNeverGetsARightCompilerBlamed) {
  WinesOwnRuntime setting;
  driver::Compiler compiler("clang++-22 -O2");
  unsigned excused = 0;
  for (const CorpusCase& item : casesFor(Platform::Msvc)) {
    if (item.lists("shows-on", "clang++-22", "-O2"))
      continue;
    Result result = check::check(item.source, {&compiler, 1})[0];
    bool isExcused = result.reason.find("scripts/fetch-vcruntime") != std::string::npos;
    EXPECT_EQ(result.verdict, isExcused ? Verdict::Inconclusive : Verdict::Agrees)
        << render::describe(result);
    excused += isExcused ? 1 : 0;
  }
  EXPECT_GT(excused, 0);
}

TEST(Corpus, NamesEveryRuleAndEveryLatitude) {
  std::set<std::string> named;
  for (const CorpusCase& item : readCorpus())
    for (llvm::StringRef line : item.field("rule"))
      for (llvm::StringRef each : llvm::split(line.split(':').first, ','))
        named.insert(each.trim().str());
  std::set<std::string> known;
  for (const core::RuleInfo& rule : core::allRules())
    known.emplace(rule.name);
  for (const core::LatitudeInfo& latitude : core::allLatitudes())
    known.emplace(latitude.name);
  EXPECT_EQ(named, known);
}

} // namespace
} // namespace unwindle::harness
