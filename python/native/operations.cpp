#include "python/native/operations.h"

#include "harness/campaign/campaign.h"
#include "harness/check/modes/prove.h"
#include "harness/check/modes/traces.h"
#include "harness/check/reading.h"
#include "harness/cli/embedding.h"
#include "harness/triage/blame/blame.h"
#include "harness/triage/blame/reproducer.h"
#include "harness/triage/reduce/reduce.h"
#include "lowering/driver/discovery.h"
#include "oracle/text/printer.h"
#include "reports/render/bug_report.h"
#include "reports/render/json.h"
#include "reports/render/proof.h"
#include "reports/render/summary.h"
#include "reports/render/terminal.h"

#include <llvm/ADT/StringRef.h>

namespace unwindle::python {

namespace {

Source sourceOf(const File& file) { return {file.first, file.second}; }

check::CheckOptions checkOptionsOf(const Choice& choice) {
  const auto& [budget, entries, path] = choice;
  return {.budget = budget, .entries = entries, .path = path};
}

check::ProofOptions optionsOf(const ProofChoice& choice) {
  const auto& [entries, seconds, smtFolder, jobs] = choice;
  return {.entries = entries, .smtFolder = smtFolder, .seconds = seconds, .jobs = jobs};
}

std::vector<driver::Compiler> probedOf(const Compilers& compilers) {
  std::vector<driver::Compiler> probed;
  probed.reserve(compilers.size());
  for (const Compiler& compiler : compilers)
    probed.push_back(*compiler.probed);
  return probed;
}

Records recordsOf(const std::vector<records::Proof>& proofs) {
  Records records{{render::toJson(proofs)}, {}};
  for (const records::Proof& proof : proofs) {
    // The last line is a tally.
    std::string text = render::describe({&proof, 1});
    records.second.push_back({llvm::StringRef(text).rtrim().rsplit('\n').first.str()});
  }
  return records;
}

Records recordsOf(const records::Campaign& campaign, const std::string& folder) {
  Records records{{render::toJson(campaign)}, {}};
  for (const records::Finding& finding : campaign.findings)
    records.second.push_back({render::describe(finding)});
  records.second.push_back({render::describe(campaign)});
  records.second.push_back({folder});
  return records;
}

/// Python stops waiting when it sees the interruption, but cannot raise our own exception.
template <class Wait> auto interruptibly(const Wait& wait) try {
  return wait();
} catch (const std::exception&) {
  system::throwIfInterrupted();
  throw;
}

campaign::Cluster clusterOf(const Transport& transport) {
  auto [start, capacity, perform] = transport;
  return {[=](const std::string& terms, double seconds) {
            interruptibly([&] { start({terms}, seconds); });
          },
          [=] { return interruptibly(capacity); },
          [=](const std::string& request) { return perform({request}); }};
}

} // namespace

Compiler probe(const std::string& command) {
  auto probed = std::make_shared<const driver::Compiler>(command);
  return {probed, std::string(probed->familyName()), probed->version()};
}

Words defaultCommands() { return driver::defaultCommands(); }

Bytes read(const std::string& path) { return {system::readSource(path).text}; }

Bytes lower(const File& file) {
  return {core::text::print(check::readAlone(sourceOf(file)).program)};
}

Bytes traces(const File& file, const Choice& choice) {
  Source source = sourceOf(file);
  return {
      render::toJson(check::tracesOf({source, check::readAlone(source), checkOptionsOf(choice)}))};
}

Records check(const std::vector<File>& files, const Compilers& compilers, const Choice& choice,
              unsigned jobs) {
  std::vector<Source> sources;
  llvm::append_range(sources, llvm::map_range(files, sourceOf));
  std::vector<records::Result> results =
      cli::checkAll(sources, probedOf(compilers), checkOptionsOf(choice), jobs);
  Records records{{render::toJson(results)}, {}};
  for (const records::Result& result : results)
    records.second.push_back({render::describe(result)});
  return records;
}

Records prove(const File& file, const Compilers& compilers, const ProofChoice& choice) {
  return recordsOf(check::prove(sourceOf(file), probedOf(compilers), optionsOf(choice)));
}

Records proveRefinement(const File& left, const File& right, const ProofChoice& choice) {
  return recordsOf(check::proveRefinement(sourceOf(left), sourceOf(right), optionsOf(choice)));
}

Bytes reduce(const File& file, const Compiler& compiler, const Choice& choice,
             const std::string& signature, const Predicate& accepts) {
  Source source = sourceOf(file);
  triage::ReduceOptions options{.checkOptions = checkOptionsOf(choice)};
  if (accepts)
    options.accepts = [&](const Source& candidate) { return accepts({candidate.text}); };
  triage::Fault fault =
      triage::requireFault(source, *compiler.probed, options.checkOptions, signature);
  return {triage::reduce(source, *compiler.probed, fault, options).source.text};
}

Bytes shrink(const File& file, const Predicate& holds) {
  Source source = sourceOf(file);
  check::readAlone(source);
  triage::InterestingnessTest interesting{.holds = [&](const Source& candidate) {
    return holds({candidate.text}) ? std::optional(triage::Hints{}) : std::nullopt;
  }};
  return {triage::shrink(source, driver::profileFor(source), {}, interesting).text};
}

Bytes blame(const File& file, const Compiler& compiler, const Choice& choice,
            const std::string& signature) {
  Source source = sourceOf(file);
  records::Blame found = triage::blame(
      source, *compiler.probed,
      triage::requireFault(source, *compiler.probed, checkOptionsOf(choice), signature));
  return {render::toJson(found)};
}

Bytes bugReport(const File& file, const Compiler& compiler, const Choice& choice,
                const std::string& signature) {
  Source source = sourceOf(file);
  triage::Fault fault =
      triage::requireFault(source, *compiler.probed, checkOptionsOf(choice), signature);
  records::Finding finding = cli::findingOf(source, fault);
  finding.blame = triage::blame(source, *compiler.probed, fault);
  finding.reproducer = triage::reproducerFor(source, *compiler.probed, fault);
  return {render::bugReport(finding)};
}

Bytes generate(const Words& words) { return {cli::generatedCase(cli::parse(words))}; }

Records fuzz(const Words& words, const Generator& generator,
             const std::optional<Transport>& transport, const ShowProgress& showProgress) {
  cli::Arguments arguments = cli::parse(words);
  campaign::Settings settings = cli::settingsFor(arguments);
  if (generator)
    settings.sources.custom = [&](const random::CaseOptions& options) {
      return generator(options.seed);
    };
  std::optional<campaign::Cluster> cluster;
  if (transport)
    cluster = clusterOf(*transport);
  std::function<void(const campaign::Progress&)> show;
  if (showProgress)
    show = [&](const campaign::Progress& sofar) {
      showProgress(sofar.spent.count(), sofar.functions, sofar.findings);
    };
  return recordsOf(
      campaign::runCampaign(settings, arguments.seed, show, cluster ? &*cluster : nullptr),
      settings.folder);
}

Records report(const Words& words) {
  cli::Arguments arguments = cli::parse(words);
  return recordsOf(campaign::publishCampaign(arguments.files[0], {cli::settingsFor(arguments).known,
                                                                  arguments.campaign.previous}),
                   arguments.files[0]);
}

int execute(const Words& words, const Connect& connect) {
  return cli::execute(words,
                      [&](const std::string& address) { return clusterOf(connect({address})); });
}

campaign::Worker takeUp(const std::string& terms) { return campaign::Worker(terms); }

Bytes serve(const campaign::Worker& worker, const std::string& request) {
  return {worker.serve(request)};
}

} // namespace unwindle::python
