#include "reports/records/json_reader.h"
#include "reports/render/bug_report.h"
#include "reports/render/html.h"
#include "reports/render/json.h"
#include "reports/render/junit.h"
#include "reports/render/lifetimes.h"
#include "reports/render/summary.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <fstream>

namespace unwindle::reports {
namespace {

using testing::HasSubstr;
using testing::Not;
using Tokens = std::vector<std::string>;

const std::string hostile =
    "</pre><script>document.title='x'</script>\"'&]]>```\x1b[2J\x01\xff\xef\xbf\xbf\xc3\xa9";

records::Campaign campaignWith(const std::string& text) {
  records::Difference difference{.summary = text,
                                 .symptom = text,
                                 .location = {2, 1},
                                 .sourceLine = text,
                                 .expected = {"A@1()", text, "throw", "~A@1()", "escapes"},
                                 .observed = {"A@1()", text, "throw", "escapes"},
                                 .replay = text};
  records::Result wrong{.file = text,
                        .entry = text,
                        .compiler = text,
                        .family = "clang",
                        .verdict = records::Verdict::Miscompiled,
                        .differences = {difference}};
  records::Result crash{.family = "gcc",
                        .verdict = records::Verdict::CompilerCrash,
                        .reason = text,
                        .compilerOutput = text};
  records::Build build{text, text, text, text, text};
  records::Campaign campaign{
      .functions = 9, .unsettledExample = crash, .builds = {build}, .changes = {true, {text}}};
  for (const records::Result& example : {wrong, crash})
    campaign.findings.push_back(
        {.signature = text,
         .compilers = {text},
         .casePath = text,
         .source = "first\nsecond " + text + "\nthird\n",
         .example = example,
         .tracker = text,
         .standings = {{text, records::Standing::State::Fails, build, build, {}, true}},
         .blame = records::Blame{text, text, text, text, {text}},
         .reproducer = records::Reproducer{text, true, text, text, text, text, {text}, {}}});
  return campaign;
}

/// Loads the document in Chromium, and gives the text that the script makes of it as `page`.
std::string askChromium(const std::string& name, const std::string& document,
                        const std::string& script) {
  llvm::SmallString<128> made;
  EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("unwindle-page", made));
  std::string folder(made);
  std::ofstream(folder + "/" + name) << document;
  std::ofstream(folder + "/probe.html")
      << "<meta charset=utf-8><iframe width=1200 height=900 src=" << name
      << " onload='const page = this.contentDocument; const all = s => "
         "[...page.querySelectorAll(s)];"
      << "document.body.textContent = [" << script << "].join(`|`)'></iframe>";
  llvm::ErrorOr<std::string> chromium = llvm::sys::findProgramByName("chromium");
  EXPECT_TRUE(chromium) << "scripts/test installs chromium";
  std::string output = folder + "/output";
  llvm::sys::ExecuteAndWait(
      chromium ? *chromium : "",
      {"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
       "--allow-file-access-from-files", "--user-data-dir=" + folder + "/profile", "--dump-dom",
       "file://" + folder + "/probe.html"},
      {}, {llvm::StringRef(), llvm::StringRef(output), llvm::StringRef()}, 120);
  auto dumped = llvm::MemoryBuffer::getFile(output);
  std::string answer =
      dumped ? (*dumped)->getBuffer().split("<body>").second.split("</body>").first.str() : "";
  std::filesystem::remove_all(folder);
  return answer;
}

TEST(Html, ChromiumShowsEachPartAndRunsNothing) {
  EXPECT_EQ(
      askChromium("report.html", render::toHtml(campaignWith(hostile)),
                  "page.title, all(`script,[src],link`).length, all(`section`).length,"
                  "all(`#findings tr`).length, all(`#changes li`).length, all(`circle`).length,"
                  "all(`mark`)[0].textContent.includes(`second </pre><script>`),"
                  "all(`.differs td`).map(cell => cell.textContent),"
                  "all(`.life.wrong`)[0].getBBox().width > all(`.life.due`)[0].getBBox().width,"
                  "page.documentElement.scrollWidth <= 1200"),
      "unwindle campaign|0|3|3|1|2|true|~A@1(),|true|true");
}

TEST(JUnit, IsWellFormedWhateverItQuotes) {
  records::Campaign campaign = campaignWith(hostile);
  campaign.findings[1].standings[0].failsCampaign = false;
  EXPECT_EQ(askChromium("junit.xml", render::toJUnit(campaign),
                        "all(`parsererror`).length, all(`testcase`).length, all(`failure`).length,"
                        "all(`skipped`).length,"
                        "all(`testsuite`)[0].getAttribute(`name`).startsWith(`</pre><script>`)"),
            "0|3|1|1|true");
}

TEST(CampaignReports, HoldNoControlCharacter) {
  records::Campaign campaign = campaignWith(hostile);
  for (const std::string& text :
       {render::describe(campaign), render::toJson(campaign), render::toHtml(campaign),
        render::toJUnit(campaign), render::bugReport(campaign.findings[0]),
        render::bugReport(campaign.findings[1])}) {
    EXPECT_EQ(text.find_first_of("\x1b\x01"), std::string::npos) << text;
    EXPECT_TRUE(llvm::json::isUTF8(text));
  }
}

TEST(BugReport, KeepsMarkupInsideItsFences) {
  for (const records::Finding& finding : campaignWith(hostile).findings) {
    std::string report = render::bugReport(finding);
    llvm::StringRef fence;
    for (llvm::StringRef line : llvm::split(report, '\n'))
      if (!fence.empty())
        fence = line.starts_with(fence) ? "" : fence;
      else if (line.starts_with("```"))
        fence = line.take_while([](char each) { return each == '`'; });
      else
        EXPECT_THAT(line.str(), Not(HasSubstr("<script>")));
    EXPECT_EQ(fence, "");
  }
}

TEST(BugReport, TheLinkHoldsTheProgram) {
  records::Finding finding = campaignWith("é ~~~>>>").findings[0];
  finding.reproducer->version = "Debian Clang 22.1.8 (1)";
  std::string encoded =
      render::explorerLink(finding).substr(std::strlen("https://godbolt.org/clientstate/"));
  EXPECT_EQ(encoded.find_first_of("+/"), std::string::npos);
  std::ranges::replace(encoded, '-', '+');
  std::ranges::replace(encoded, '_', '/');
  std::vector<char> state;
  llvm::cantFail(llvm::decodeBase64(encoded, state));
  EXPECT_THAT(
      std::string(state.begin(), state.end()),
      testing::AllOf(HasSubstr(R"("source":"\u00e9 ~~~>>>")"), HasSubstr(R"("id":"clang2210")")));
}

TEST(BugReport, ATestIsInItsProjectsStyle) {
  records::Finding finding = campaignWith("x").findings[0];
  finding.reproducer->output = "~A #1\ncaught\n";
  EXPECT_THAT(render::regressionTest(finding), HasSubstr("// CHECK: ~A #1\n// CHECK: caught\n"));
  finding.example.family = "gcc";
  EXPECT_THAT(render::regressionTest(finding),
              HasSubstr(R"(// { dg-output {^\~A \#1\r?\ncaught\r?\n$} })"));
}

TEST(StoredRecords, AreReadBackAsTheyWere) {
  for (const records::Finding& finding : campaignWith(hostile).findings) {
    EXPECT_EQ(render::toJson(records::parseResult(render::toJson(finding.example))),
              render::toJson(finding.example));
    EXPECT_EQ(render::toJson(records::parseBlame(render::toJson(*finding.blame))),
              render::toJson(*finding.blame));
    EXPECT_EQ(render::toJson(records::parseReproducer(render::toJson(*finding.reproducer))),
              render::toJson(*finding.reproducer));
  }
}

TEST(Lifetimes, FollowEachObject) {
  Tokens trace{"A(1)", "make(2)@1", "B(3)", "throw", "work()", "~C@1{4}()", "~C@1()", "~B()"};
  std::vector<render::Life> lives = render::livesIn(trace, Tokens{"~A()"});
  ASSERT_EQ(lives.size(), 3);
  EXPECT_EQ(std::tie(lives[0].name, lives[0].birth), std::tuple("A", 0));
  EXPECT_THAT(lives[0].deaths, testing::IsEmpty());
  EXPECT_THAT(lives[1].deaths, testing::ElementsAre(5, 6));
  EXPECT_EQ(lives[2].birth, std::nullopt) << "a constructor that throws makes nothing";
}

TEST(CampaignReports, OnlyANewOrReturnedFindingFailsTheNight) {
  using enum records::Finding::Status;
  for (auto [status, code] : {std::pair{New, 1},
                              {Returned, 1},
                              {Flaky, 3},
                              {NotSettled, 3},
                              {Known, 0},
                              {Fixed, 0},
                              {NotTested, 0}})
    EXPECT_EQ(static_cast<int>(
                  exitCodeFor(records::Campaign{.functions = 1, .findings = {{.status = status}}})),
              code);
}

} // namespace
} // namespace unwindle::reports
