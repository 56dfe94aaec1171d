#include "harness/campaign/store/deduplication.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace unwindle::campaign {

using records::Finding;

namespace {

llvm::StringRef minimalOf(const Finding& finding) {
  return finding.blame && !finding.blame->minimal.empty() ? finding.blame->minimal
                                                          : finding.signature;
}

bool isVariantOf(const Finding& finding, const Finding& other) {
  if (std::tie(finding.status, finding.title, finding.tracker) !=
      std::tie(other.status, other.title, other.tracker))
    return false;
  if (!finding.title.empty())
    return true;
  if (!finding.isReduced || !other.isReduced || finding.compilers != other.compilers)
    return false;
  return minimalOf(finding) == minimalOf(other) || minimalOf(finding) == other.signature ||
         (finding.blame && other.blame && !finding.blame->model.empty() &&
          llvm::StringRef(other.blame->model)
              .starts_with(llvm::StringRef(finding.blame->model).split(',').first));
}

void absorb(Finding& head, const Finding& variant) {
  head.variants.push_back({variant.signature, variant.count, variant.casePath});
  for (const std::string& compiler : variant.compilers)
    if (!llvm::is_contained(head.compilers, compiler))
      head.compilers.push_back(compiler);
  for (const records::Standing& standing : variant.standings) {
    auto own = std::ranges::find(head.standings, standing.compiler, &records::Standing::compiler);
    if (own == head.standings.end())
      head.standings.push_back(standing);
    else if (standing.firstBad && !own->firstBad)
      *own = standing;
  }
}

/// What has been measured of a finding.
std::set<std::string> traitsOf(const Finding& finding) {
  std::set<std::string> traits(finding.compilers.begin(), finding.compilers.end());
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(finding.signature, parts, "/+");
  for (llvm::StringRef part : parts)
    traits.emplace(part);
  if (const std::optional<records::Blame>& blame = finding.blame) {
    traits.insert({blame->stage, blame->pass, blame->lowestLevel});
    traits.insert(blame->failing.begin(), blame->failing.end());
  }
  return traits;
}

/// Each is the furthest from all before it, as in Chen et al., "Taming Compiler Fuzzers".
void putMostDifferentFirst(std::span<Finding> findings) {
  for (auto next = findings.begin(); next != findings.end(); ++next) {
    auto distance = [&](const Finding& finding) {
      size_t least = SIZE_MAX;
      for (const Finding& shown : std::span(findings.begin(), next)) {
        std::vector<std::string> differing;
        std::ranges::set_symmetric_difference(traitsOf(finding), traitsOf(shown),
                                              std::back_inserter(differing));
        least = std::min(least, differing.size());
      }
      return std::pair(finding.isReduced, least);
    };
    auto furthest = std::ranges::max_element(next, findings.end(), {}, distance);
    std::rotate(next, furthest, furthest + 1);
  }
}

} // namespace

void deduplicate(std::vector<Finding>& findings) {
  llvm::IntEqClasses kin(findings.size());
  for (auto [index, finding] : llvm::enumerate(findings))
    for (auto [otherIndex, other] : llvm::enumerate(findings))
      if (isVariantOf(finding, other))
        kin.join(index, otherIndex);
  kin.compress();
  std::vector<std::vector<Finding>> families(kin.getNumClasses());
  for (auto [index, finding] : llvm::enumerate(findings))
    families[kin[index]].push_back(std::move(finding));
  findings.clear();
  for (std::vector<Finding>& family : families) {
    Finding& head = *std::ranges::min_element(family, {}, [](const Finding& each) {
      return std::pair(!each.isReduced, each.source.size());
    });
    for (const Finding& each : family)
      if (&each != &head)
        absorb(head, each);
    findings.push_back(std::move(head));
  }
  constexpr size_t mostOrdered = 30;
  auto first = std::ranges::find(findings, Finding::Status::New, &Finding::status);
  auto end = std::find_if(first, findings.end(),
                          [](const Finding& each) { return each.status != Finding::Status::New; });
  putMostDifferentFirst(std::span(first, std::min<size_t>(end - first, mostOrdered)));
}

} // namespace unwindle::campaign
