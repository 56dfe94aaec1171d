// What ebb3e40 wrote into released/ must open whole in every later release. Never write it anew.

#include "harness/campaign/settings.h"
#include "harness/campaign/store/database.h"
#include "harness/tests/shell.h"

namespace unwindle::harness {
namespace {

using llvm::json::Object;
using system::Outcome;
using testing::AllOf;
using testing::HasSubstr;

class Released : public Shell {
protected:
  void SetUp() override {
    std::filesystem::copy(UNWINDLE_SOURCE_DIR "/harness/tests/released", folder.path(),
                          std::filesystem::copy_options::recursive);
  }

  /// A later release may add keys.
  static void expectAllOf(const llvm::json::Value& old, const llvm::json::Value* now,
                          const std::string& place) {
    ASSERT_TRUE(now && now->kind() == old.kind()) << place;
    if (const Object* object = old.getAsObject()) {
      for (const auto& [key, value] : *object)
        expectAllOf(value, now->getAsObject()->get(key), place + "." + key.str());
    } else if (const llvm::json::Array* array = old.getAsArray()) {
      ASSERT_EQ(now->getAsArray()->size(), array->size()) << place;
      for (auto [was, is] : llvm::zip(*array, *now->getAsArray()))
        expectAllOf(was, &is, place + "[]");
    } else {
      EXPECT_EQ(*now, old) << place;
    }
  }

  void expectSameReport() const {
    Outcome outcome = shell("unwindle report campaign --json --config /dev/stdin");
    EXPECT_EQ(outcome.code, 1) << outcome.errors;
    llvm::json::Value now = json(outcome);
    expectAllOf(
        llvm::cantFail(llvm::json::parse(
            system::readSource(UNWINDLE_SOURCE_DIR "/harness/tests/released/campaign/report.json")
                .text)),
        &now, "report");
  }
};

TEST_F(Released, ACampaignIsReadUnchangedAndThenMigrated) {
  shell("cp campaign/campaign.sqlite before");
  expectSameReport();
  EXPECT_EQ(shell("cmp campaign/campaign.sqlite before").code, 0);
  EXPECT_EQ(campaign::Database(folder / "campaign", campaign::Database::Access::Write)
                .number("PRAGMA user_version"),
            5);
  expectSameReport();
}

TEST_F(Released, ACampaignIsAShardAndGoesOnWithItsSettings) {
  for (const char* command : {"merge campaign -o all", "fuzz --functions 1"}) {
    Outcome outcome = shell(std::string("unwindle ") + command);
    EXPECT_EQ(outcome.code, 1) << outcome.errors;
    EXPECT_THAT(outcome.output,
                AllOf(HasSubstr("== new clang/linux/unwinding/missing/variable/temporary-throws"),
                      HasSubstr("== known clang/linux/unwinding/missing/returned-variable/"),
                      testing::Not(HasSubstr("too little")),
                      testing::ContainsRegex("(24|25) functions, .* from seed (1|13)\n")));
  }
}

TEST_F(Released, ACampaignOfAnotherFormatIsRefused) {
  for (auto [format, why] : {std::pair("3", "never released"), {"1000", "later release"}}) {
    SQLite::Database(folder / "campaign/campaign.sqlite", SQLite::OPEN_READWRITE)
        .exec(std::string("PRAGMA user_version = ") + format);
    EXPECT_THAT(shell("unwindle fuzz").errors, HasSubstr(why));
  }
}

TEST_F(Released, SettingsKeepTheirMeaning) {
  campaign::Settings settings =
      campaign::parseSettings(system::readSource(folder / "unwindle.toml"));
  EXPECT_EQ(std::tie(settings.folder, settings.compilers.at(0).name, settings.compilers[0].command),
            std::tuple("campaign", "release", "clang++-22 -O0"));
  EXPECT_EQ(std::tie(settings.functions, settings.cases.functions, settings.cases.statements,
                     settings.paths, settings.reductions, settings.jobs, settings.usesShippedBugs),
            std::tuple(12U, 2U, 6U, 32U, 1U, 2U, false));
  EXPECT_TRUE(campaign::excuses(settings.known.at(0), "release", 29));
  EXPECT_FALSE(campaign::excuses(settings.known[0], "release", 30));
}

TEST_F(Released, AnExportIsJudgedAsItWas) {
  EXPECT_THAT(shell("unwindle judge trip").output,
              AllOf(HasSubstr("case.cpp:5:5: miscompiled by clang-cl /O2: 'v' is never destroyed"),
                    HasSubstr("g agrees on clang-cl /O2 (4 paths, exhausted)")));
}

TEST_F(Released, CoreTextMeansWhatItDid) {
  EXPECT_EQ(shell("unwindle lower case.core").output, "core 2" + read("case.core").substr(6));
  EXPECT_THAT(shell("unwindle check case.core -c clang++-22").output,
              AllOf(HasSubstr("f agrees on clang++-22 (5 paths, exhausted)"),
                    HasSubstr("g agrees on clang++-22 (4 paths, exhausted)")));
}

} // namespace
} // namespace unwindle::harness
