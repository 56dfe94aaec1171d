#include "harness/campaign/schedule/case_source.h"

#include "generators/csmith/weaving.h"
#include "generators/mutation/corpus.h"
#include "generators/mutation/mutants.h"
#include "lowering/driver/flags.h"
#include "lowering/system/files.h"
#include "lowering/system/process.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <numeric>
#include <set>

namespace unwindle::campaign {

using llvm::StringRef;
using random::CaseOptions;
using records::Result;
using records::Verdict;

namespace {

constexpr uint64_t casesPerPlainCase = 8;
constexpr uint64_t casesPerCoroutineCase = 7;
// A case holds a copy of its parent for each mutant.
constexpr uintmax_t largestParent = 32 << 10;

bool isParent(const std::filesystem::directory_entry& file) {
  return Source{file.path()}.isUnprocessedSource() && file.is_regular_file() &&
         file.file_size() <= largestParent;
}

std::vector<Source> readFolder(const std::string& folder) {
  std::set<std::string> names;
  std::error_code problem;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder, problem))
    if (isParent(file))
      names.insert(file.path());
  if (problem)
    throw InputError(fmt::format("cannot mutate '{}': {}", folder, problem.message()));
  if (names.empty())
    throw InputError(fmt::format("'{}' has no C or C++ file of at most {} KiB to mutate", folder,
                                 largestParent >> 10));
  std::vector<Source> files;
  files.reserve(names.size());
  for (const std::string& name : names)
    driver::profileFor(files.emplace_back(system::readSource(name)));
  return files;
}

Profile profileWith(const driver::Flags& flags, const std::string& path = "case.cpp") {
  return driver::profileFor({path, random::lineFor(flags)});
}

/// None if the file needs what this kind of compiler, or the settings, do not have.
std::optional<mutation::Parent> asParent(const Source& file, const CaseOptions& options) {
  StringRef text = file.text;
  if (!options.throwingDestructors && text.contains("noexcept(false)"))
    return std::nullopt;
  driver::Flags flags = random::flagsFor(options);
  for (const std::string& flag : driver::flagsOf(file)) {
    if (llvm::is_contained(flags, flag) || flag == "-std=c++17" || flag == "-xc")
      continue;
    if (flag.starts_with("--target=") || flag == "-fasync-exceptions" ||
        (flag == "-fexceptions" && !options.exceptions))
      return std::nullopt;
    flags.push_back(flag);
  }
  return mutation::Parent{text, file.isC(), flags, profileWith(flags, file.path)};
}

std::string runCsmith(const std::vector<std::string>& arguments) {
  // It leaves a file where it runs.
  system::TemporaryFolder folder;
  system::Command command{.arguments = {"csmith"}, .workingFolder = folder.path()};
  llvm::append_range(command.arguments, arguments);
  system::Outcome outcome = system::run(command);
  if (outcome.kind == system::Outcome::Kind::Exited && outcome.code != 0)
    throw InputError("csmith failed; it must be version 2.3 or later: " +
                     StringRef(outcome.output + outcome.errors).trim().split('\n').first.str());
  // It crashes on a rare seed.
  return outcome.succeeded() ? outcome.output : "";
}

CampaignCase supplied(mutation::RewrittenCase made) {
  return {std::move(made.source), made.functions, std::move(made.parents)};
}

} // namespace

std::vector<Result> CampaignCase::admit(std::vector<Result> results) const {
  if (isOfCorpus)
    std::erase_if(results, [](const Result& result) {
      return result.comparison && !result.gotNoAnswer &&
             result.comparison->change == records::Comparison::Change::NotSettled;
    });
  if (!parents)
    return results;
  std::set<std::string> right;
  for (const Result& result : results)
    if (result.verdict == Verdict::Agrees)
      right.insert(result.entry);
  std::erase_if(results, [&](const Result& result) {
    if (result.gotNoAnswer || result.isFlaky)
      return false;
    auto lineage = parents->find(result.entry);
    return lineage == parents->end() ||
           !llvm::is_contained({Verdict::Agrees, Verdict::Miscompiled, Verdict::CompilerCrash},
                               result.verdict) ||
           !llvm::all_of(lineage->second,
                         [&](const std::string& parent) { return right.contains(parent); });
  });
  return results;
}

CaseSource::CaseSource(const Settings& settings)
    : sources(settings.sources), usual(settings.cases), paths(settings.paths) {
  if (sources.custom || sources.exhaustive)
    return;
  if (sources.shares[core::indexOf(Generator::Csmith)] != 0 &&
      !llvm::sys::findProgramByName("csmith"))
    throw InputError("csmith is not on the PATH; Debian's package is csmith");
  if (sources.shares[core::indexOf(Generator::Mutation)] == 0)
    return;
  for (const std::string& folder : sources.mutated)
    llvm::append_range(parents, readFolder(folder));
  if (sources.mutated.empty())
    for (auto [name, text] : mutation::shippedCorpus())
      parents.emplace_back(std::string(name), std::string(text));
}

void CaseSource::startWithCorpus(uint64_t seed, llvm::ArrayRef<core::Platform> platforms) {
  firstSeed = seed;
  for (auto [name, text] : mutation::shippedCorpus())
    if (Source file{name.ends_with(".c") ? "case.c" : "case.cpp", std::string(text)};
        !sources.exhaustive && llvm::is_contained(platforms, driver::profileFor(file).platform))
      corpus.push_back(std::move(file));
}

Generator CaseSource::generatorFor(uint64_t seed) const {
  uint64_t turn = seed % std::accumulate(sources.shares.begin(), sources.shares.end(), 0U);
  size_t index = 0;
  for (; turn >= sources.shares[index]; ++index)
    turn -= sources.shares[index];
  return static_cast<Generator>(index);
}

CaseOptions CaseSource::withShares(CaseOptions options) const {
  if (sources.custom || !usesFeatures(options.seed))
    return options;
  options.exceptions &= options.seed % casesPerPlainCase != casesPerPlainCase - 1;
  if (options.seed % casesPerCoroutineCase == casesPerCoroutineCase - 1)
    options.with.add({random::Feature::Coroutines});
  return options;
}

bool CaseSource::usesFeatures(uint64_t seed) const {
  return !isOfCorpus(seed) &&
         (sources.custom || (!sources.exhaustive && generatorFor(seed) == Generator::Random));
}

std::optional<uint64_t> CaseSource::functionsInAll() const {
  if (sources.custom || !sources.exhaustive)
    return std::nullopt;
  return llvm::alignTo(exhaustive::Nestings(usual).countUpTo(*sources.exhaustive), usual.functions);
}

CampaignCase CaseSource::caseFor(CaseOptions options) const {
  options.throwingDestructors &= !options.without.has(random::Feature::ThrowingDestructors);
  if (isOfCorpus(options.seed))
    return {.source = corpus[options.seed - firstSeed], .functions = 1, .isOfCorpus = true};
  if (sources.custom)
    return {{"case.cpp", sources.custom(options)}, options.functions};
  if (sources.exhaustive)
    return enumerated(options);
  switch (generatorFor(options.seed)) {
  case Generator::Mutation: return mutated(options);
  case Generator::Csmith: return woven(options);
  case Generator::Random: break;
  }
  return {{"case.cpp", random::generateCase(options)}, options.functions};
}

// A case is whole even at the end of a budget, so that the next run leaves no hole.
CampaignCase CaseSource::enumerated(const CaseOptions& options) const {
  exhaustive::Nestings all(options);
  uint64_t count = all.countUpTo(*sources.exhaustive);
  uint64_t first = options.seed % llvm::divideCeil(count, usual.functions) * usual.functions;
  std::vector<exhaustive::Nesting> some =
      all.between(first, std::min(first + usual.functions, count));
  return {.source = {"case.cpp", all.caseOf(some)},
          .functions = static_cast<unsigned>(some.size()),
          .family = all.family(),
          .nestings = std::move(some)};
}

CampaignCase CaseSource::mutated(const CaseOptions& options) const {
  std::vector<mutation::Parent> fitting;
  for (const Source& file : parents)
    if (std::optional<mutation::Parent> parent = asParent(file, options))
      fitting.push_back(std::move(*parent));
  // What the shipped cases show is known. What a user's show is news.
  CampaignCase made =
      supplied(mutation::mutate(std::move(fitting), options, paths, !sources.mutated.empty()));
  if (made.functions == 0)
    throw InputError(fmt::format(
        "no file in {} can be mutated{}: it must stand alone, and `unwindle run` must accept it",
        sources.mutated.empty() ? "the corpus" : "'" + llvm::join(sources.mutated, "' or '") + "'",
        options.exceptions ? "" : " without exceptions"));
  return made;
}

CampaignCase CaseSource::woven(const CaseOptions& options) const {
  CampaignCase made =
      supplied(csmith::weave(runCsmith, options, profileWith(random::flagsFor(options)), paths));
  if (made.functions == 0)
    throw InputError("csmith gives no program that can be woven");
  return made;
}

} // namespace unwindle::campaign
