#include "python/native/operations.h"

#include "harness/campaign/campaign.h"
#include "harness/cli/embedding.h"
#include "harness/proof/prove.h"
#include "harness/reading.h"
#include "harness/traces.h"
#include "harness/triage/blame.h"
#include "harness/triage/reduce.h"
#include "harness/triage/reproducer.h"
#include "lowering/discovery.h"
#include "oracle/text/printer.h"
#include "reports/bug_report.h"
#include "reports/json.h"
#include "reports/summary.h"
#include "reports/terminal.h"

#include <llvm/ADT/StringRef.h>

namespace unwindle::python {

namespace {

Source sourceOf(const File& file) { return {file.first, file.second}; }

harness::CheckOptions checkOptionsOf(const Choice& choice) {
  const auto& [budget, entries, path] = choice;
  return {.budget = budget, .entries = entries, .path = path};
}

harness::ProofOptions optionsOf(const ProofChoice& choice) {
  const auto& [entries, seconds, smtFolder, jobs] = choice;
  return {.entries = entries, .smtFolder = smtFolder, .seconds = seconds, .jobs = jobs};
}

std::vector<lowering::Compiler> probedOf(const Compilers& compilers) {
  std::vector<lowering::Compiler> probed;
  probed.reserve(compilers.size());
  for (const Compiler& compiler : compilers)
    probed.push_back(*compiler.probed);
  return probed;
}

Records recordsOf(const std::vector<reports::Proof>& proofs) {
  Records records{{reports::toJson(proofs)}, {}};
  for (const reports::Proof& proof : proofs) {
    // The last line is a tally.
    std::string text = reports::describe({&proof, 1});
    records.second.push_back({llvm::StringRef(text).rtrim().rsplit('\n').first.str()});
  }
  return records;
}

Records recordsOf(const reports::Campaign& campaign, const std::string& folder) {
  Records records{{reports::toJson(campaign)}, {}};
  for (const reports::Finding& finding : campaign.findings)
    records.second.push_back({reports::describe(finding)});
  records.second.push_back({reports::describe(campaign)});
  records.second.push_back({folder});
  return records;
}

/// Python stops waiting when it sees the interruption, but cannot raise our own exception.
template <class Wait> auto interruptibly(const Wait& wait) try {
  return wait();
} catch (const std::exception&) {
  lowering::throwIfInterrupted();
  throw;
}

harness::Cluster clusterOf(const Transport& transport) {
  auto [start, capacity, perform] = transport;
  return {[=](const std::string& terms, double seconds) {
            interruptibly([&] { start({terms}, seconds); });
          },
          [=] { return interruptibly(capacity); },
          [=](const std::string& request) { return perform({request}); }};
}

} // namespace

Compiler probe(const std::string& command) {
  auto probed = std::make_shared<const lowering::Compiler>(command);
  return {probed, std::string(probed->familyName()), probed->version()};
}

Words defaultCommands() { return lowering::defaultCommands(); }

Bytes read(const std::string& path) { return {lowering::readSource(path).text}; }

Bytes lower(const File& file) { return {core::print(harness::readAlone(sourceOf(file)).program)}; }

Bytes traces(const File& file, const Choice& choice) {
  Source source = sourceOf(file);
  return {reports::toJson(
      harness::tracesOf({source, harness::readAlone(source), checkOptionsOf(choice)}))};
}

Records check(const std::vector<File>& files, const Compilers& compilers, const Choice& choice,
              unsigned jobs) {
  std::vector<Source> sources;
  llvm::append_range(sources, llvm::map_range(files, sourceOf));
  std::vector<reports::Result> results =
      cli::checkAll(sources, probedOf(compilers), checkOptionsOf(choice), jobs);
  Records records{{reports::toJson(results)}, {}};
  for (const reports::Result& result : results)
    records.second.push_back({reports::describe(result)});
  return records;
}

Records prove(const File& file, const Compilers& compilers, const ProofChoice& choice) {
  return recordsOf(harness::prove(sourceOf(file), probedOf(compilers), optionsOf(choice)));
}

Records proveRefinement(const File& left, const File& right, const ProofChoice& choice) {
  return recordsOf(harness::proveRefinement(sourceOf(left), sourceOf(right), optionsOf(choice)));
}

Bytes reduce(const File& file, const Compiler& compiler, const Choice& choice,
             const std::string& signature, const Predicate& accepts) {
  Source source = sourceOf(file);
  harness::ReduceOptions options{.checkOptions = checkOptionsOf(choice)};
  if (accepts)
    options.accepts = [&](const Source& candidate) { return accepts({candidate.text}); };
  harness::Fault fault =
      harness::requireFault(source, *compiler.probed, options.checkOptions, signature);
  return {harness::reduce(source, *compiler.probed, fault, options).source.text};
}

Bytes shrink(const File& file, const Predicate& holds) {
  Source source = sourceOf(file);
  harness::readAlone(source);
  harness::InterestingnessTest interesting{.holds = [&](const Source& candidate) {
    return holds({candidate.text}) ? std::optional(harness::Hints{}) : std::nullopt;
  }};
  return {harness::shrink(source, lowering::profileFor(source), {}, interesting).text};
}

Bytes blame(const File& file, const Compiler& compiler, const Choice& choice,
            const std::string& signature) {
  Source source = sourceOf(file);
  reports::Blame found = harness::blame(
      source, *compiler.probed,
      harness::requireFault(source, *compiler.probed, checkOptionsOf(choice), signature));
  return {reports::toJson(found)};
}

Bytes bugReport(const File& file, const Compiler& compiler, const Choice& choice,
                const std::string& signature) {
  Source source = sourceOf(file);
  harness::Fault fault =
      harness::requireFault(source, *compiler.probed, checkOptionsOf(choice), signature);
  reports::Finding finding = cli::findingOf(source, fault);
  finding.blame = harness::blame(source, *compiler.probed, fault);
  finding.reproducer = harness::reproducerFor(source, *compiler.probed, fault);
  return {reports::bugReport(finding)};
}

Bytes generate(const Words& words) { return {cli::generatedCase(cli::parse(words))}; }

Records fuzz(const Words& words, const Generator& generator,
             const std::optional<Transport>& transport, const ShowProgress& showProgress) {
  cli::Arguments arguments = cli::parse(words);
  harness::Settings settings = cli::settingsFor(arguments);
  if (generator)
    settings.sources.custom = [&](const generators::CaseOptions& options) {
      return generator(options.seed);
    };
  std::optional<harness::Cluster> cluster;
  if (transport)
    cluster = clusterOf(*transport);
  std::function<void(const harness::Progress&)> show;
  if (showProgress)
    show = [&](const harness::Progress& sofar) {
      showProgress(sofar.spent.count(), sofar.functions, sofar.findings);
    };
  return recordsOf(
      harness::runCampaign(settings, arguments.seed, show, cluster ? &*cluster : nullptr),
      settings.folder);
}

Records report(const Words& words) {
  cli::Arguments arguments = cli::parse(words);
  return recordsOf(harness::publishCampaign(arguments.files[0], {cli::settingsFor(arguments).known,
                                                                 arguments.campaign.previous}),
                   arguments.files[0]);
}

int execute(const Words& words, const Connect& connect) {
  return cli::execute(words,
                      [&](const std::string& address) { return clusterOf(connect({address})); });
}

harness::Worker takeUp(const std::string& terms) { return harness::Worker(terms); }

Bytes serve(const harness::Worker& worker, const std::string& request) {
  return {worker.serve(request)};
}

} // namespace unwindle::python
