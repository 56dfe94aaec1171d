#include "harness/campaign/campaign.h"
#include "lowering/system/files.h"
#include "oracle/input_error.h"

#include <SQLiteCpp/Database.h>
#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::harness {
namespace {

using campaign::describes;
using campaign::excuses;

known::Bug entry(const std::string& keys) {
  return campaign::parseSettings({"k.toml", "[[known]]\n" + keys}).known.at(0);
}

TEST(Settings, TheManualsExampleIsRead) {
  std::string manual = system::readSource(UNWINDLE_SOURCE_DIR "/docs/campaigns.md").text;
  campaign::Settings settings = campaign::parseSettings(
      {"unwindle.toml",
       llvm::StringRef(manual).split("```toml\n").second.split("```").first.str()});
  EXPECT_EQ(settings.compilers.at(0).name, "clang-trunk");
  EXPECT_EQ(settings.time, std::chrono::hours(8));
}

TEST(Settings, AMistakeIsNamedWithItsLine) {
  for (auto [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"\r\n[budget]\r\ntme = '8h'", "u.toml:3: there is no setting 'tme'"},
           {"[budget]\ntime = 'soon'", "u.toml:2: 'soon' is not a duration"},
           {"[budget]\npaths = 0", "from 1 to"},
           {"[compiler]\ncommand = 'g++'", "[[compiler]]"},
           {"[[compiler]]\ncommand = 'a'\n[[compiler]]\ncommand = 'a'", "two compilers"},
           {"[[known]]\ntitle = 'x'", "needs a 'case' or a 'signature'"},
           {"[[known]]\ncase = 'absent.cpp'", "u.toml:1: "},
           {"format = 2", "later release"},
           {"a = ", "u.toml:1: "}})
    EXPECT_THAT([&] { campaign::parseSettings({"u.toml", text}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
}

TEST(KnownBugs, OneThatAFindingOnlyResemblesGivesItNoTitle) {
  system::TemporaryFolder folder;
  std::filesystem::copy(UNWINDLE_SOURCE_DIR "/harness/tests/released/campaign/campaign.sqlite",
                        folder.path());
  SQLite::Database(folder / "campaign.sqlite", SQLite::OPEN_READWRITE)
      .exec("UPDATE specimens SET blame = json_set(blame, '$.plainest', 'gcc/smaller')");
  records::Finding finding =
      campaign::readCampaign(folder.path(), {{entry("signature = 'gcc/smaller'\ntitle = 'old'")}})
          .findings.at(0);
  EXPECT_EQ(finding.status, records::Finding::Status::New);
  EXPECT_EQ(finding.title, "");
}

TEST(KnownBugs, SurviveBeingPrinted) {
  known::Bug bug =
      entry("signature = ['a/*', 'b+c']\ntracker = 'PR1'\ncompilers = 'g*'\nfixed_in = 13\n"
            "may_return = true\nsource = 'x'\nfails_as = 'a/b'\nmodel = 'it is lost'");
  bug.title = bug.cases.at(0).text = "\n\"\"\"\r\n[[known]]\x01'''\\\n\t\"";
  known::Bugs again = campaign::parseSettings({"k.toml", campaign::printKnownBugs({bug})}).known;
  ASSERT_EQ(again.size(), 1);
  EXPECT_EQ(again[0].title, bug.title);
  EXPECT_EQ(again[0].cases.at(0).text, bug.cases[0].text);
  EXPECT_EQ(campaign::printKnownBugs(again), campaign::printKnownBugs({bug}));
}

TEST(KnownBugs, ExcuseOnlyWhatTheyName) {
  known::Bug bug =
      entry("signature = 'gcc/*/scope-exit/missing/*+goto'\ncompilers = 'g++-*'\nfixed_in = 13");
  EXPECT_TRUE(describes(bug, "gcc/linux/scope-exit/missing/variable/jump+goto", true));
  EXPECT_FALSE(describes(bug, "gcc/linux/scope-exit/missing/variable/jump+goto+try", true));
  EXPECT_FALSE(describes(bug, "gcc/linux/scope-exit/missing/variable/jump", true));
  EXPECT_TRUE(describes(bug, "gcc/linux/scope-exit/missing/variable/jump", false));
  EXPECT_TRUE(excuses(bug, "g++-12 -O2", 12));
  EXPECT_FALSE(excuses(bug, "g++-13", 13));
  EXPECT_FALSE(excuses(bug, "trunk", 12));
}

TEST(KnownBugs, APatternOfConstructsAloneExcusesOnlyWhatWasReduced) {
  known::Bug bug = entry("signature = ['gcc/*+elvis*', 'gcc/*/temporary/missing/*+loop']");
  EXPECT_TRUE(describes(bug, "gcc/linux/unwinding/missing/variable/exception+elvis", true));
  EXPECT_FALSE(describes(bug, "gcc/linux/unwinding/missing/variable/exception", false));
  EXPECT_TRUE(describes(bug, "gcc/linux/temporary/missing/temporary/return", false));
}

TEST(KnownBugs, AFaultThatNamesNoCleanupIsExcusedOnlyOnceReduced) {
  known::Bug bug = entry("signature = 'clang/*/evaluation/wrong-value/none/any+new'");
  EXPECT_TRUE(describes(bug, "clang/wasm32/evaluation/wrong-value/none/any+new", true));
  EXPECT_FALSE(describes(bug, "clang/wasm32/evaluation/wrong-value/none/any", false));
}

} // namespace
} // namespace unwindle::harness
