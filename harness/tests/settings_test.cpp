#include "harness/campaign/campaign.h"
#include "lowering/files.h"
#include "oracle/input_error.h"

#include <SQLiteCpp/Database.h>
#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::harness {
namespace {

TEST(Settings, TheManualsExampleIsRead) {
  std::string manual = lowering::readSource(UNWINDLE_SOURCE_DIR "/docs/campaigns.md").text;
  Settings settings =
      parseSettings({"unwindle.toml",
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
    EXPECT_THAT([&] { parseSettings({"u.toml", text}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
}

TEST(KnownBugs, OneThatAFindingOnlyHoldsNamesItAndDoesNotExcuseIt) {
  lowering::TemporaryFolder folder;
  std::filesystem::copy(UNWINDLE_SOURCE_DIR "/harness/tests/released/campaign/campaign.sqlite",
                        folder.path());
  SQLite::Database(folder / "campaign.sqlite", SQLite::OPEN_READWRITE)
      .exec("UPDATE specimens SET blame = json_set(blame, '$.plainest', 'gcc/smaller')");
  reports::Finding finding =
      readCampaign(folder.path(), {{{{"gcc/smaller"}, "an old bug"}}}).findings.at(0);
  EXPECT_EQ(finding.status, reports::Finding::Status::New);
  EXPECT_EQ(finding.title, "Like a known bug: an old bug");
}

TEST(KnownBugs, SurviveBeingPrinted) {
  KnownBug bug{{"a/*", "b+c"}, "\"\n[[known]]\x01'''\\", "PR1", {"g*"}, 13, true};
  KnownBugs again = parseSettings({"k.toml", printKnownBugs({bug})}).known;
  ASSERT_EQ(again.size(), 1);
  EXPECT_EQ(again[0].title, bug.title);
  EXPECT_EQ(printKnownBugs(again), printKnownBugs({bug}));
}

TEST(KnownBugs, ExcuseOnlyWhatTheyName) {
  KnownBug bug{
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
  KnownBug bug{.signatures = {"gcc/*+elvis*", "gcc/*/temporary/missing/*+loop"}};
  EXPECT_TRUE(bug.describes("gcc/linux/unwinding/missing/variable/exception+elvis", true));
  EXPECT_FALSE(bug.describes("gcc/linux/unwinding/missing/variable/exception", false));
  EXPECT_TRUE(bug.describes("gcc/linux/temporary/missing/temporary/return", false));
}

TEST(KnownBugs, AFaultThatNamesNoCleanupIsExcusedOnlyOnceReduced) {
  KnownBug bug{.signatures = {"clang/*/evaluation/wrong-value/none/any+new"}};
  EXPECT_TRUE(bug.describes("clang/wasm32/evaluation/wrong-value/none/any+new", true));
  EXPECT_FALSE(bug.describes("clang/wasm32/evaluation/wrong-value/none/any", false));
}

TEST(KnownBugs, EachShippedOneHasATitleAndAReference) {
  KnownBugs shipped = shippedBugs();
  EXPECT_GT(shipped.size(), 10);
  for (const KnownBug& bug : shipped)
    EXPECT_FALSE(bug.title.empty() || bug.tracker.empty()) << bug.signatures[0];
}

} // namespace
} // namespace unwindle::harness
