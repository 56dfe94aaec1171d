#include "harness/campaign.h"

#include "harness/findings.h"
#include "harness/parallel.h"

#include <fmt/format.h>

namespace unwindle::harness {

using lowering::Compiler;
using reports::Result;

namespace {

// One case in this many is for -fno-exceptions, whatever the compiler commands say.
constexpr uint64_t casesPerPlainCase = 8;

class Runner {
public:
  Runner(std::span<const Compiler> compilers, const CampaignOptions& options,
         const std::function<void(const reports::Campaign&)>& showProgress)
      : compilers(compilers), options(options), showProgress(showProgress),
        findings(options.folder) {
    campaign.firstSeed = options.cases.seed;
  }

  reports::Campaign run() {
    try {
      inParallel(options.jobs, options.jobs, [&](size_t /*worker*/) { work(); });
    } catch (const lowering::Interrupted&) {
      campaign.wasInterrupted = true;
    }
    update();
    return campaign;
  }

private:
  std::chrono::duration<double> elapsed() const { return std::chrono::steady_clock::now() - start; }

  void work() {
    try {
      while (std::optional<generators::CaseOptions> next = nextCase())
        checkCase(*next);
    } catch (...) {
      std::scoped_lock lock(mutex);
      hasFailed = true;
      throw;
    }
  }

  std::optional<generators::CaseOptions> nextCase() {
    std::scoped_lock lock(mutex);
    uint64_t left =
        options.functionLimit ? *options.functionLimit - functionsStarted : ~uint64_t{0};
    if (hasFailed || left == 0 || elapsed() >= options.time)
      return std::nullopt;
    generators::CaseOptions next = options.cases;
    next.seed += casesStarted++;
    next.functions = std::min<uint64_t>(next.functions, left);
    next.exceptions &= next.seed % casesPerPlainCase != casesPerPlainCase - 1;
    functionsStarted += next.functions;
    return next;
  }

  void checkCase(const generators::CaseOptions& wanted) {
    uint64_t paths = 0;
    for (bool exceptions : {true, false}) {
      std::vector<Compiler> takers;
      for (const Compiler& compiler : compilers)
        if ((compiler.hasExceptions() && wanted.exceptions) == exceptions)
          takers.push_back(compiler);
      if (takers.empty())
        continue;
      generators::CaseOptions variant = wanted;
      variant.exceptions = exceptions;
      Source source{fmt::format("seed-{}{}.cpp", wanted.seed, exceptions ? "" : "-no-exceptions"),
                    generators::generateCase(variant)};
      std::vector<Result> results = check(source, takers, {options.budget});
      findings.add(source, takers, results, options.budget);
      for (const Result& result : results)
        paths += result.paths;
    }
    std::scoped_lock lock(mutex);
    campaign.functions += wanted.functions;
    campaign.paths += paths;
    update();
    showProgress(campaign);
  }

  void update() {
    campaign.seconds = elapsed().count();
    findings.reportTo(campaign);
  }

  std::span<const Compiler> compilers;
  const CampaignOptions& options;
  const std::function<void(const reports::Campaign&)>& showProgress;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  Findings findings;

  std::mutex mutex;
  reports::Campaign campaign;
  uint64_t casesStarted = 0;
  uint64_t functionsStarted = 0;
  bool hasFailed = false;
};

} // namespace

reports::Campaign runCampaign(std::span<const Compiler> compilers, const CampaignOptions& options,
                              const std::function<void(const reports::Campaign&)>& showProgress) {
  return Runner(compilers, options, showProgress).run();
}

} // namespace unwindle::harness
