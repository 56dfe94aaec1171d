#include "harness/findings.h"

#include "oracle/input_error.h"
#include "reports/terminal.h"

#include <fmt/format.h>

#include <set>

namespace unwindle::harness {

using reports::Result;

namespace {

/// Each settled fault of a result, as a result of its own under its signature.
std::map<std::string, Result> faultsOf(const Result& result) {
  std::map<std::string, Result> faults;
  if (reports::blamesCompiler(result.verdict) && result.verdict != reports::Verdict::Miscompiled)
    faults.emplace(fmt::format("{}/{}", result.family, nameOf(result.verdict)), result);
  for (const reports::Difference& difference : result.differences)
    if (difference.settled) {
      std::string signature = fmt::format("{}/{}/{}", result.family, describe(difference.rule).name,
                                          difference.symptom);
      faults.emplace(signature, result).first->second.differences = {difference};
    }
  return faults;
}

/// The text without the definitions of the other entries. Each of those starts a line of its own.
std::string withOnly(const std::string& entry, std::string text, const Case& translated) {
  for (size_t index = translated.bodies.size(); index-- != 0;) {
    if (translated.program.entries[index].name == entry)
      continue;
    size_t begin = text.rfind('\n', translated.bodies[index]->begin) + 1;
    text.erase(begin, text.find_first_not_of('\n', translated.bodies[index]->end) - begin);
  }
  return text;
}

size_t sizeOf(const std::string& entry, const Case& translated) {
  const auto& entries = translated.program.entries;
  const Case::Extent& body =
      *translated.bodies[std::ranges::find(entries, entry, &core::Entry::name) - entries.begin()];
  return body.end - body.begin;
}

std::string reportPathFor(const std::string& casePath) {
  return std::filesystem::path(casePath).replace_extension(".txt");
}

} // namespace

Findings::Findings(std::string folder) : folder(std::move(folder)) {
  std::error_code problem;
  std::filesystem::create_directories(this->folder, problem);
  if (problem)
    throw InputError(
        fmt::format("cannot make the folder '{}': {}", this->folder, problem.message()));
}

void Findings::add(const Source& source, std::span<const lowering::Compiler> compilers,
                   const std::vector<Result>& results, uint32_t budget) {
  std::optional<Case> translated;
  std::set<std::pair<std::string, std::string>> counted;
  for (const Result& result : results) {
    if (result.verdict != reports::Verdict::Agrees && !reports::blamesCompiler(result.verdict))
      noteUnsettled(source, result);
    for (const auto& [signature, fault] : faultsOf(result)) {
      if (!translated)
        translated = readCase(source, lowering::profileFor(source));
      size_t size = sizeOf(result.entry, *translated);
      if (!count(signature, result, counted.emplace(signature, result.entry).second, size))
        continue;
      // The name holds the seed, so that another campaign's files in the folder are left alone.
      std::string name = fmt::format("{}-{}-{}", signature, result.entry, source.path);
      std::ranges::replace(name, '/', '-');
      Source whole{std::filesystem::path(folder) / name, source.text};
      keep(signature, whole, fault, size);
      Source alone{whole.path, withOnly(result.entry, source.text, *translated)};
      auto compiler = std::ranges::find(compilers, result.compiler, &lowering::Compiler::command);
      for (const Source& candidate : {alone, whole})
        if (auto again = faultsOf(check(candidate, {&*compiler, 1}, {budget, {result.entry}})[0]);
            again.contains(signature)) {
          keep(signature, candidate, again.at(signature), size);
          break;
        }
    }
  }
}

void Findings::noteUnsettled(const Source& source, Result result) {
  std::scoped_lock lock(mutex);
  if (unsettled++ != 0)
    return;
  result.file = std::filesystem::path(folder) / ("not-settled-" + source.path);
  for (reports::Difference& difference : result.differences)
    difference.replay.replace(difference.replay.find(source.path), source.path.size(),
                              lowering::quoteForShell(result.file));
  lowering::writeFile(result.file, source.text);
  unsettledExample = std::move(result);
}

/// True if the function is the smallest so far with this signature.
bool Findings::count(const std::string& signature, const Result& result, bool isNewFunction,
                     size_t size) {
  std::scoped_lock lock(mutex);
  Group& group = groups[signature];
  group.finding.signature = signature;
  group.finding.count += isNewFunction ? 1 : 0;
  if (!llvm::is_contained(group.finding.compilers, result.compiler))
    group.finding.compilers.push_back(result.compiler);
  return size < std::exchange(group.size, std::min(size, group.size));
}

void Findings::keep(const std::string& signature, const Source& source, const Result& example,
                    size_t size) {
  std::scoped_lock lock(mutex);
  reports::Finding& finding = groups[signature].finding;
  if (size != groups[signature].size)
    return;
  lowering::writeFile(source.path, source.text);
  lowering::writeFile(reportPathFor(source.path), reports::describe(example));
  if (std::string old = std::exchange(finding.casePath, source.path);
      !old.empty() && old != source.path) {
    std::filesystem::remove(old);
    std::filesystem::remove(reportPathFor(old));
  }
  finding.example = example;
}

void Findings::reportTo(reports::Campaign& campaign) const {
  std::scoped_lock lock(mutex);
  campaign.findings.clear();
  for (const auto& [signature, group] : groups)
    if (!group.finding.casePath.empty())
      campaign.findings.push_back(group.finding);
  std::ranges::sort(campaign.findings, std::greater(), [](const reports::Finding& finding) {
    return std::tie(finding.count, finding.signature);
  });
  campaign.unsettled = unsettled;
  campaign.unsettledExample = unsettledExample;
}

} // namespace unwindle::harness
