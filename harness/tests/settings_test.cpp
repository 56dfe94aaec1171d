#include "harness/campaign/campaign.h"
#include "lowering/system/files.h"
#include "oracle/input_error.h"

#include <SQLiteCpp/Database.h>
#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::harness {
namespace {

TEST(Settings, TheManualsExampleIsRead) {
  std::string manual = system::readSource(UNWINDLE_SOURCE_DIR "/docs/campaigns.md").text;
  campaign::Settings settings = campaign::parseSettings(
      {"unwindle.toml",
       llvm::StringRef(manual).split("```toml\n").second.split("```").first.str()});
  EXPECT_EQ(settings.compilers.at(0).name, "clang-trunk");
  EXPECT_EQ(settings.time, std::chrono::hours(8));
  EXPECT_EQ(settings.known.size(), 1);
}

TEST(Settings, AMistakeIsNamedWithItsLine) {
  for (auto [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"\r\n[budget]\r\ntme = '8h'", "u.toml:3: there is no setting 'tme'"},
           {"[budget]\ntime = 'soon'", "u.toml:2: 'soon' is not a duration"},
           {"[budget]\npaths = 0", "from 1 to"},
           {"[compiler]\ncommand = 'g++'", "[[compiler]]"},
           {"[[compiler]]\ncommand = 'a'\n[[compiler]]\ncommand = 'a'", "two compilers"},
           {"[[known]]\ntitle = 'x'", "needs a 'signature'"},
           {"format = 2", "later release"},
           {"a = ", "u.toml:1: "}})
    EXPECT_THAT([&] { campaign::parseSettings({"u.toml", text}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
}

TEST(KnownBugs, OneThatAFindingOnlyHoldsNamesItAndDoesNotExcuseIt) {
  system::TemporaryFolder folder;
  std::filesystem::copy(UNWINDLE_SOURCE_DIR "/harness/tests/released/campaign/campaign.sqlite",
                        folder.path());
  SQLite::Database(folder / "campaign.sqlite", SQLite::OPEN_READWRITE)
      .exec("UPDATE specimens SET blame = json_set(blame, '$.plainest', 'gcc/smaller')");
  records::Finding finding =
      campaign::readCampaign(folder.path(), {{{{"gcc/smaller"}, "an old bug"}}}).findings.at(0);
  EXPECT_EQ(finding.status, records::Finding::Status::New);
  EXPECT_EQ(finding.title, "Like a known bug: an old bug");
}

TEST(KnownBugs, SurviveBeingPrinted) {
  campaign::KnownBug bug{{"a/*", "b+c"}, "\"\n[[known]]\x01'''\\", "PR1", {"g*"}, 13, true};
  campaign::KnownBugs again =
      campaign::parseSettings({"k.toml", campaign::printKnownBugs({bug})}).known;
  ASSERT_EQ(again.size(), 1);
  EXPECT_EQ(again[0].title, bug.title);
  EXPECT_EQ(printKnownBugs(again), campaign::printKnownBugs({bug}));
}

TEST(KnownBugs, ExcuseOnlyWhatTheyName) {
  campaign::KnownBug bug{
      .signatures = {"gcc/*/scope-exit/missing/*+goto"}, .compilers = {"g++-*"}, .fixedIn = 13};
  EXPECT_TRUE(bug.describes("gcc/linux/scope-exit/missing/variable/jump+goto", true));
  EXPECT_FALSE(bug.describes("gcc/linux/scope-exit/missing/variable/jump+goto+try", true));
  EXPECT_FALSE(bug.describes("gcc/linux/scope-exit/missing/variable/jump", true));
  EXPECT_TRUE(bug.describes("gcc/linux/scope-exit/missing/variable/jump", false));
  EXPECT_TRUE(bug.excuses("g++-12 -O2", 12));
  EXPECT_FALSE(bug.excuses("g++-13", 13));
  EXPECT_FALSE(bug.excuses("trunk", 12));
}

TEST(KnownBugs, APatternOfConstructsAloneExcusesOnlyWhatWasReduced) {
  campaign::KnownBug bug{.signatures = {"gcc/*+elvis*", "gcc/*/temporary/missing/*+loop"}};
  EXPECT_TRUE(bug.describes("gcc/linux/unwinding/missing/variable/exception+elvis", true));
  EXPECT_FALSE(bug.describes("gcc/linux/unwinding/missing/variable/exception", false));
  EXPECT_TRUE(bug.describes("gcc/linux/temporary/missing/temporary/return", false));
}

TEST(KnownBugs, AFaultThatNamesNoCleanupIsExcusedOnlyOnceReduced) {
  campaign::KnownBug bug{.signatures = {"clang/*/evaluation/wrong-value/none/any+new"}};
  EXPECT_TRUE(bug.describes("clang/wasm32/evaluation/wrong-value/none/any+new", true));
  EXPECT_FALSE(bug.describes("clang/wasm32/evaluation/wrong-value/none/any", false));
}

TEST(KnownBugs, EachShippedOneHasATitleAndAReference) {
  campaign::KnownBugs shipped = campaign::shippedBugs();
  EXPECT_GT(shipped.size(), 10);
  for (const campaign::KnownBug& bug : shipped)
    EXPECT_FALSE(bug.title.empty() || bug.tracker.empty()) << bug.signatures[0];
}

} // namespace
} // namespace unwindle::harness
