#include "reports/render/coverage.h"

#include "oracle/core/table.h"
#include "reports/render/text.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace unwindle::render {

namespace {

std::vector<core::Situation> gapsOf(const records::Coverage& coverage) {
  return core::gapsIn(llvm::to_vector(llvm::make_first_range(coverage)));
}

std::string mark(const records::Coverage& coverage, std::span<const core::Situation> gaps,
                 core::Situation situation) {
  std::string_view construct = core::constructNames[core::indexOf(situation.construct)];
  auto found = coverage.find(situation);
  if (found == coverage.end())
    return llvm::is_contained(gaps, situation)
               ? fmt::format(R"(<span class="wrong" title="{}: empty">○</span>)", construct)
               : R"(<span class="same">·</span>)";
  bool isCommon = found->second >= records::enoughCases;
  return fmt::format(R"(<span class="{}" title="{}: {}{}">{}</span>)", isCommon ? "right" : "flaky",
                     construct, counted(found->second, "case"), isCommon ? " or more" : "",
                     isCommon ? "●" : "◐");
}

} // namespace

std::string tallyOf(const records::Coverage& coverage) {
  return fmt::format("cleanups ran in {}, with {}", counted(coverage.size(), "situation"),
                     counted(gapsOf(coverage).size(), "gap"));
}

std::string coverageTable(const records::Coverage& coverage) {
  std::vector<core::Situation> gaps = gapsOf(coverage);
  std::string page = fmt::format(
      "<p>A situation is a kind of cleanup, an exit, and the construct around it. The {}. "
      "Each cell has a mark for each construct, in this order: {}. "
      "● is {} cases or more, ◐ is fewer, and ○ is a gap.</p>"
      R"(<div class="wide"><table id="coverage"><tr><th>Cleanup<th>{})",
      tallyOf(coverage), fmt::join(core::constructNames, ", "), records::enoughCases,
      fmt::join(core::departureNames, "<th>"));
  for (const core::RuleInfo& info : core::allRules()) {
    if (llvm::none_of(coverage, [&](const auto& each) { return each.first.cleanup == info.rule; }))
      continue;
    page += fmt::format("<tr><th>{}", info.name);
    for (size_t exit = 0; exit < core::departureNames.size(); ++exit) {
      page += "<td><code>";
      for (size_t construct = 0; construct < core::constructNames.size(); ++construct)
        page += mark(coverage, gaps,
                     {info.rule, static_cast<core::Departure>(exit),
                      static_cast<core::Construct>(construct)});
      page += "</code>";
    }
  }
  return page + "</table></div>";
}

} // namespace unwindle::render
