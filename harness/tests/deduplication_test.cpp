// One cause under one finding, whatever signatures it shows.

#include "harness/campaign/store/deduplication.h"
#include "harness/triage/identity/signature.h"
#include "harness/triage/reduce/reduce.h"

#include <gmock/gmock.h>
#include <llvm/ADT/STLExtras.h>

#include <random>

namespace unwindle::harness {
namespace {

using records::Finding;
using testing::ElementsAre;
using Status = Finding::Status;

Finding reduced(const std::string& signature, const std::string& minimal = "") {
  return {.signature = "gcc/linux/" + signature,
          .source = signature,
          .isReduced = true,
          .blame = records::Blame{.minimal = minimal.empty() ? "" : "gcc/linux/" + minimal}};
}

std::vector<size_t> familySizesOf(std::vector<Finding> findings) {
  campaign::deduplicate(findings);
  std::vector<size_t> sizes;
  llvm::append_range(sizes, llvm::map_range(findings, [](const Finding& each) {
                       return each.signatures().size();
                     }));
  return sizes;
}

TEST(Deduplication, FindingsThatHoldOneSmallerFaultAreOne) {
  std::vector<Finding> findings{reduced("a/missing/long-name/jump", "a/extra/b/any"),
                                reduced("c/missing/d/jump"), reduced("a/extra/b/any")};
  campaign::deduplicate(findings);
  ASSERT_EQ(findings.size(), 2);
  EXPECT_THAT(findings[0].signatures(),
              ElementsAre("gcc/linux/a/extra/b/any", "gcc/linux/a/missing/long-name/jump"));
}

TEST(Deduplication, ANewFindingNeverHidesBehindAKnownOne) {
  Finding known = reduced("a/extra/b/any");
  known.status = Status::Known;
  EXPECT_THAT(familySizesOf({reduced("a/missing/b/jump", "a/extra/b/any"), known}),
              ElementsAre(1, 1));
}

TEST(Deduplication, OneKnownBugIsOneFindingOnAllCompilers) {
  std::vector<Finding> findings{reduced("a/extra/b/any"), reduced("c/missing/long-name/jump")};
  findings[0].compilers = {"old"};
  findings[0].standings = {{"old"}, {"new", records::Standing::State::Right}};
  findings[1].compilers = {"new"};
  findings[1].standings = {{"new", records::Standing::State::Fails, {}, records::Build{}}};
  findings[0].title = findings[1].title = "one bug";
  campaign::deduplicate(findings);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_THAT(findings[0].compilers, ElementsAre("old", "new"));
  EXPECT_EQ(findings[0].standings.at(1).state, records::Standing::State::Fails);
}

TEST(Deduplication, OnlyWhatWasMeasuredJoinsNewFindings) {
  std::vector findings{reduced("a/missing/b/exception"), reduced("a/missing/b/exception+loop")};
  EXPECT_THAT(familySizesOf(findings), ElementsAre(1, 1));
  for (Finding& finding : findings)
    finding.blame->model = "a is lost";
  EXPECT_THAT(familySizesOf(findings), ElementsAre(2));
}

TEST(Deduplication, NoSignatureIsLostAndTheExitStatusStays) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    records::Campaign campaign{.functions = 1};
    std::vector<std::string> before;
    for (unsigned index = 0; index < 6; ++index) {
      Finding& finding = campaign.findings.emplace_back(
          reduced(std::to_string(index), std::to_string(random() % 6)));
      finding.status = random() % 8 == 0 ? Status::New : Status::Known;
      finding.title = random() % 2 == 0 ? "" : "one bug";
      before.push_back(finding.signature);
    }
    records::ExitCode exit = exitCodeFor(campaign);
    campaign::deduplicate(campaign.findings);
    std::vector<std::string> after;
    for (const Finding& finding : campaign.findings)
      llvm::append_range(after, finding.signatures());
    EXPECT_THAT(after, testing::UnorderedElementsAreArray(before)) << seed;
    EXPECT_EQ(exitCodeFor(campaign), exit) << seed;
  }
}

TEST(Deduplication, TwoSymptomsOfOneBugHoldTheSameMinimalFault) {
  driver::Compiler compiler("g++-12");
  std::vector<std::string> signatures;
  std::vector<std::string> minimal;
  for (const char* body :
       {"auto&& a = A() ?: A(); g();", "try { throw A() ?: A(); } catch (...) { g(); }"}) {
    Source source{"case.cpp", std::string("void g() noexcept; struct A { A(); A(A&&); ~A(); "
                                          "operator bool(); };\nvoid f() { ") +
                                  body + " }"};
    triage::Fault fault = triage::requireFault(source, compiler, {});
    signatures.push_back(fault.signature);
    minimal.push_back(minimalFaultIn(source, compiler, fault));
  }
  EXPECT_NE(signatures[0], signatures[1]);
  EXPECT_EQ(minimal[0], minimal[1]);
  EXPECT_THAT(minimal[0], testing::HasSubstr("+elvis"));
}

TEST(Deduplication, TheMostDifferentNewFindingsComeFirst) {
  std::vector findings{reduced("a/missing/b/jump"), reduced("a/missing/b/return"),
                       reduced("c/extra/d/any")};
  campaign::deduplicate(findings);
  EXPECT_EQ(findings.at(1).signature, "gcc/linux/c/extra/d/any");
}

TEST(Deduplication, ACampaignRevisesAGuessAndReduceKeepsIt) {
  driver::Compiler compiler("g++-12");
  Source source{"case.cpp", "void g() noexcept; struct A { ~A() { g(); } }; void h(A*);\n"
                            "void f() { h(new A[1]{}); }"};
  triage::Fault fault = triage::requireFault(source, compiler, {});
  EXPECT_EQ(reduce(source, compiler, fault).fault.signature,
            "gcc/linux/evaluation/extra/none/any+new");
  EXPECT_EQ(reduce(source, compiler, fault, {.revisesGuesses = true}).fault.signature,
            "gcc/linux/aggregate-element/extra/element/any+new");
}

} // namespace
} // namespace unwindle::harness
