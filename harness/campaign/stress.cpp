#include "harness/campaign/stress.h"

#include "harness/check/check.h"
#include "harness/check/modes/prove.h"
#include "harness/check/reading.h"
#include "harness/triage/identity/signature.h"
#include "harness/triage/reduce/reduce_ir.h"
#include "lowering/driver/discovery.h"
#include "lowering/system/parallel.h"

#include <fmt/format.h>
#include <llvm/Support/MemoryBuffer.h>

namespace unwindle::campaign {

using driver::Compiler;
using records::Result;
using records::StressReport;
using records::Verdict;

namespace {

constexpr unsigned functionsPerCase = 20;

/// One case under one compiler.
struct StressJob {
  const Compiler& compiler;
  uint64_t number;
  check::InputForm inputForm;
  Source source = {};
  std::vector<Result> results = {};
  std::vector<records::Proof> proofs = {};
};

/// The first name from `number` on that no other text has.
std::string freeName(const std::string& text, size_t number,
                     llvm::function_ref<std::string(size_t)> nameOf) {
  for (;; ++number)
    if (auto taken = llvm::MemoryBuffer::getFile(nameOf(number));
        taken ? (*taken)->getBuffer() == text : !std::filesystem::exists(nameOf(number)))
      return nameOf(number);
}

Source generate(const StressJob& job, const StressOptions& options) {
  random::CaseOptions cases = options.cases;
  cases.seed += job.number;
  cases.functions =
      std::min<uint64_t>(functionsPerCase, cases.functions - (job.number * functionsPerCase));
  cases.structured = hasMicrosoftAbi(job.compiler.platform());
  std::string text = random::generateCase(cases);
  return {freeName(text, 1,
                   [&](size_t number) {
                     return fmt::format("{}/case-{}-{}{}.cpp", options.folder, cases.seed,
                                        job.compiler.targetName(),
                                        number == 1 ? "" : fmt::format("-{}", number));
                   }),
          text};
}

void work(StressJob& job, const StressOptions& options) {
  job.source = options.sources.empty() ? generate(job, options) : options.sources[job.number];
  job.results = check::check(job.source, {&job.compiler, 1},
                             {.budget = options.paths, .inputForm = job.inputForm});
  // A proof can add something only where no run has shown a fault.
  check::ProofOptions proving{
      .seconds = check::quickProofSeconds, .runsNatively = false, .inputForm = job.inputForm};
  for (const Result& result : job.results)
    if (result.verdict == Verdict::Agrees)
      proving.entries.push_back(result.entry);
  if (hasMicrosoftAbi(job.compiler.platform()) && !proving.entries.empty())
    job.proofs = prove(job.source, {&job.compiler, 1}, proving);
}

void keepSource(const StressJob& job, const StressOptions& options) {
  std::filesystem::create_directories(options.folder);
  if (options.sources.empty())
    system::writeFile(job.source.path, job.source.text);
}

/// Writes the IR of a finding's entry alone, and gives its path.
std::string save(const StressJob& job, const Result& result, size_t number,
                 const StressOptions& options) {
  keepSource(job, options);
  auto toolchain =
      std::get<driver::Toolchain>(configureFor(job.source, job.compiler, job.inputForm));
  Source read{job.source.path, std::get<std::string>(check::textFor(job.source, toolchain))};
  check::ExploredCase testCase(
      job.source, check::readForTarget(read, toolchain.profile),
      {.entries = {result.entry}, .inputForm = job.inputForm, .explores = false});
  std::string text = result.verdict == Verdict::CompilerCrash
                         ? triage::reduceCrash(testCase.input, toolchain, result.compilerOutput)
                         : testCase.input.text;
  std::string path = freeName(text, number, [&](size_t each) {
    return fmt::format("{}/finding-{}.ll", options.folder, each);
  });
  system::writeFile(path, text);
  return path;
}

void note(StressReport& report, const StressJob& job, const Result& result,
          const StressOptions& options) {
  if (!records::blamesCompiler(result.verdict)) {
    if (result.verdict != Verdict::Agrees && !report.doubt) {
      report.doubt = result;
      if (options.sources.empty())
        keepSource(job, options);
    }
    return;
  }
  std::string signature =
      triage::signatureOf(result, fmt::format("llvm/{}/", job.compiler.targetName()));
  auto known = std::ranges::find(report.findings, signature, &StressReport::Finding::signature);
  if (known != report.findings.end())
    ++known->count;
  else
    report.findings.push_back(
        {signature, result, 1, save(job, result, report.findings.size() + 1, options)});
}

} // namespace

std::vector<std::string> defaultBackEnds() {
  std::vector<std::string> commands;
  for (const char* triple : {"x86_64-pc-linux-gnu", "x86_64-pc-windows-msvc"})
    for (const char* level : {"-O0", "-O2"})
      commands.push_back(fmt::format(
          "{} {} -mtriple={}", driver::quoteForShell(driver::llvmTool("llc")), level, triple));
  return commands;
}

StressReport stress(std::span<const Compiler> compilers, const StressOptions& options) {
  uint64_t cases = options.sources.empty()
                       ? (options.cases.functions + functionsPerCase - 1) / functionsPerCase
                       : options.sources.size();
  StressReport report;
  // A few cases at a time keep every core busy, and memory flat.
  for (uint64_t first = 0; first < cases; first += options.jobs) {
    std::vector<StressJob> jobs;
    for (uint64_t number = first; number < std::min(cases, first + options.jobs); ++number)
      for (const Compiler& compiler : compilers)
        jobs.push_back({compiler, number, {.stressSeed = options.cases.seed + number}});
    system::inParallel(jobs.size(), options.jobs,
                       [&](size_t index) { work(jobs[index], options); });
    for (const StressJob& job : jobs) {
      for (const Result& result : job.results) {
        ++report.checks[result.verdict];
        note(report, job, result, options);
      }
      for (const records::Proof& proof : job.proofs) {
        ++report.proofs[proof.verdict];
        note(report, job, records::asResult(proof), options);
      }
    }
  }
  return report;
}

} // namespace unwindle::campaign
