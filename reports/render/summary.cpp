#include "reports/render/summary.h"

#include "reports/render/claim.h"
#include "reports/render/coverage.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::render {

namespace {

std::string nameOf(const records::Build& build) {
  return fmt::format("{} ({}, {})", build.fingerprint, build.version, build.firstSeen);
}

std::string heading(const records::Finding& finding) {
  return printable(fmt::format("== {} {}: {}, on {}", nameOf(finding.status), finding.signature,
                               counted(finding.count, "function"),
                               fmt::join(finding.compilers, ", "))) +
         "\n" +
         (finding.matchedBy.empty() ? ""
                                    : "   " + printable(finding.title + remarksOn(finding)) + "\n");
}

} // namespace

std::string headlineOf(const records::Finding& finding) {
  if (!finding.title.empty())
    return finding.title;
  const records::Result& example = finding.example;
  if (!example.differences.empty())
    return example.differences[0].summary;
  if (example.entry == records::wholeFile)
    return "the compiler crashes";
  return example.verdict == records::Verdict::CompilerCrash
             ? "the compiler crashes on a valid program"
             : "a valid program is rejected";
}

std::string remarksOn(const records::Finding& finding) {
  return (finding.matchedBy.empty() ? "" : " (matched by " + finding.matchedBy + ")") +
         (finding.isReduced ? "" : " (not reduced)");
}

std::string tallyOf(const records::Campaign& campaign) {
  std::map<records::Finding::Status, unsigned> tally;
  for (const records::Finding& finding : campaign.findings)
    ++tally[finding.status];
  return fmt::format("{}, {} and {}{} in {:.0f} s", counted(campaign.functions, "function"),
                     counted(campaign.paths, "path"), counted(campaign.findings.size(), "finding"),
                     tally.empty() ? "" : fmt::format(" ({})", listTally(tally)), campaign.seconds);
}

Facts factsOf(const records::Blame& blame) {
  Facts facts{
      {"stage", blame.stage},
      {"pass", blame.pass},
      {"evidence", blame.evidence},
      {"level", blame.lowestLevel.empty() ? "" : blame.lowestLevel + " is the lowest that fails"},
      {"fails on", llvm::join(blame.failing, ", ")},
      {"right on", llvm::join(blame.right, ", ")},
      {"unsure on", llvm::join(blame.notSettled, ", ")}};
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

Facts factsOf(const records::Finding& finding) {
  Facts facts = finding.blame ? factsOf(*finding.blame) : Facts{};
  if (!finding.tracker.empty())
    facts.emplace_back("tracker", finding.tracker);
  if (!finding.matchedBy.empty())
    facts.emplace_back("listed", "matched by " + finding.matchedBy);
  for (const records::Standing& standing : finding.standings) {
    if (standing.lastGood)
      facts.emplace_back("last good", standing.compiler + " " + nameOf(*standing.lastGood));
    if (standing.lastGood && standing.firstBad)
      facts.emplace_back("first bad", standing.compiler + " " + nameOf(*standing.firstBad));
    if (standing.fixedIn)
      facts.emplace_back("fixed in", standing.compiler + " " + nameOf(*standing.fixedIn));
  }
  for (const records::Variant& variant : finding.variants)
    facts.emplace_back("also as", variant.signature + ": " + counted(variant.count, "function"));
  facts.emplace_back("case", finding.casePath + (finding.isReduced ? "" : " (not reduced)"));
  return facts;
}

std::string describe(const Facts& facts) {
  std::string text;
  for (const auto& [name, value] : facts)
    text += fmt::format("  {:<10}{}\n", name, printable(value));
  return text;
}

std::string describe(const records::Finding& finding) {
  return heading(finding) + describe(finding.example) + describe(factsOf(finding));
}

std::string describe(const records::Campaign& campaign) {
  std::string text;
  for (const records::Finding& finding : campaign.findings)
    text += finding.status < records::Finding::Status::Known ? describe(finding) + "\n"
                                                             : heading(finding);
  if (campaign.unsettledExample)
    text +=
        fmt::format("== not settled: {}, such as\n{}", counted(campaign.unsettledInRun, "result"),
                    describe(*campaign.unsettledExample));
  for (const records::Claim& claim : campaign.claims)
    text += printable(describe(claim)) + "\n";
  for (const std::string& compiler : campaign.poorlyTested)
    text += printable("too little was settled on " + compiler +
                      ": the run judged no generated case, or left over 1% unsettled") +
            "\n";
  if (!campaign.coverage.empty())
    text += tallyOf(campaign.coverage) + "\n";
  if (const records::Changes& changes = campaign.changes; changes.hasPrevious)
    text += fmt::format("since the previous campaign: {} first seen, {} returned, {} fixed\n",
                        changes.appeared.size(), changes.returned.size(), changes.fixed.size());
  return text + describe(campaign.comparisons) +
         fmt::format("{}, from seed {}{}\n", tallyOf(campaign), campaign.firstSeed,
                     campaign.wasInterrupted ? " (interrupted)" : "");
}

} // namespace unwindle::render
