#include "harness/campaign/accept.h"

#include "harness/campaign/campaign.h"
#include "harness/campaign/schedule/work.h"
#include "harness/triage/identity/signature.h"
#include "oracle/input_error.h"
#include "reports/render/summary.h"

#include <fmt/format.h>

namespace unwindle::campaign {

using records::Finding;

known::Bug entryFor(const Finding& finding) {
  known::Bug bug{{nameOfCase(finding.source), render::headlineOf(finding)}};
  bug.cases = {{finding.example.file.ends_with(".c") ? "case.c" : "case.cpp", finding.source}};
  bug.failsAs = {
      triage::signatureOf(finding.example, triage::signaturePrefixIn(finding.signature))};
  bug.derivedModel = finding.blame ? finding.blame->model : "";
  bug.mayReturn = finding.status == Finding::Status::Returned;
  return bug;
}

known::Bugs acceptFindings(const std::string& folder, const Settings& settings) {
  std::vector<Finding> findings = readCampaign(folder, {settings.known}).findings;
  std::erase_if(findings, [](const Finding& each) { return each.status > Finding::Status::New; });
  known::Bugs accepted;
  std::map<std::string, driver::Compiler> compilers;
  for (Finding& finding : findings) {
    const std::string command = finding.example.compiler;
    const driver::Compiler& compiler = compilers.try_emplace(command, command).first->second;
    known::Bugs listed = settings.allKnown();
    llvm::append_range(listed, accepted);
    auto known = std::make_shared<check::KnownBugs>(std::move(listed));
    Source source{finding.example.file, finding.source};
    triage::Fault fault{finding.signature, finding.example};
    // One cause may have several findings.
    triage::Replay replay = triage::identify(fault, source, compiler, *known);
    if (replay.outcome == triage::ReplayOutcome::Fails && replay.bugs.empty() &&
        !finding.isReduced) {
      triage::Reduction reduction = reduce(source, compiler, fault, reduceOptions(settings, known));
      std::tie(finding.source, finding.example) =
          std::tie(reduction.source.text, reduction.fault.result);
      source = reduction.source;
      replay = triage::identify(reduction.fault, source, compiler, *known);
    }
    if (replay.outcome != triage::ReplayOutcome::Fails)
      throw InputError(
          fmt::format("'{}' does not show {} in a run, so it cannot be listed by its case; "
                      "if the compiler has changed, run the campaign again",
                      command, finding.signature));
    if (!replay.bugs.empty() && finding.status != Finding::Status::Returned)
      continue;
    if (!finding.blame)
      finding.blame = {.model = modelFor(source, compiler, *known)};
    accepted.push_back(entryFor(finding));
  }
  return accepted;
}

} // namespace unwindle::campaign
