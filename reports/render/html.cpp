#include "reports/render/html.h"

#include "reports/render/alignment.h"
#include "reports/render/bug_report.h"
#include "reports/render/claim.h"
#include "reports/render/coverage.h"
#include "reports/render/markup.h"
#include "reports/render/pictures.h"
#include "reports/render/summary.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::render {

namespace {

constexpr size_t stepsAround = 30;

constexpr const char* head = R"html(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>unwindle campaign</title>
<style>
:root { color-scheme: light dark; --line: #8885; --bad: #d3362d; --good: #1f8a4c; --calm: #6b7f99;
  --warn: #b9770e; --marked: #d3362d26 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 1.5rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem } h2 { font-size: 1.15rem; margin-top: 1.8rem }
h3 { font-size: .95rem; margin: .9rem 0 .3rem }
code, pre, .trace td, svg text { font: 12.5px/1.5 ui-monospace, "DejaVu Sans Mono", monospace }
code, h2, .facts td, .trace td { overflow-wrap: anywhere }
pre { border: 1px solid var(--line); padding: .5rem; margin: 0; overflow: auto; max-height: 36rem }
table { border-collapse: collapse }
th, td { text-align: left; vertical-align: top; padding: .2rem .6rem; border-bottom: 1px solid var(--line) }
.trace td { padding: 0 .6rem; border: 0 } .count { text-align: right }
.facts th, .facts td { border: 0; padding-left: 0 } .facts th { white-space: nowrap }
.wide { overflow-x: auto } #coverage code { white-space: nowrap }
.columns { display: flex; flex-wrap: wrap; gap: 0 1.5rem } .columns > div { flex: 1 1 20rem; min-width: 0 }
section { border-top: 2px solid var(--line); margin-top: 2rem }
mark, .differs { background: var(--marked); color: inherit } mark { display: inline-block; min-width: 100% }
pre i { color: var(--calm); font-style: normal; user-select: none }
b { white-space: nowrap }
.new, .returned, .fails, .wrong { color: var(--bad) } .fixed, .right, .due { color: var(--good) }
.known, .not-tested, .same { color: var(--calm) } .flaky, .not-settled { color: var(--warn) }
svg text, circle { fill: currentColor } path { fill: none; stroke: var(--calm); stroke-width: 2 }
line { stroke: currentColor } .life { stroke-width: 7 } .end { stroke-width: 3 }
.grid { stroke: var(--line) } .throw { stroke: var(--warn); stroke-dasharray: 4 3 }
summary { cursor: pointer; margin: .6rem 0 }
</style></head><body>
)html";

std::string element(std::string_view name, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", name, escapeMarkup(text));
}

std::string badge(std::string_view name) { return fmt::format(R"(<b class="{0}">{0}</b>)", name); }

std::string linkTo(const records::Campaign& campaign, const std::string& signature) {
  auto finding = llvm::find_if(campaign.findings, [&](const records::Finding& each) {
    return llvm::is_contained(each.signatures(), signature);
  });
  if (finding == campaign.findings.end())
    return element("code", signature);
  return fmt::format(R"(<a href="#finding-{}">{}</a>)", finding - campaign.findings.begin(),
                     element("code", signature));
}

std::string overview(const records::Campaign& campaign) {
  if (campaign.findings.empty())
    return "<p>Nothing was found.</p>";
  std::string page =
      R"(<div class="wide"><table id="findings"><tr><th>Status<th>Finding<th>Functions)";
  for (const records::Build& build : campaign.builds)
    page += element("th", build.compiler);
  for (const records::Finding& finding : campaign.findings) {
    page +=
        fmt::format(R"(<tr><td>{}<td>{}<br>{}<td class="count">{})", badge(nameOf(finding.status)),
                    escapeMarkup(headlineOf(finding) + remarksOn(finding)),
                    linkTo(campaign, finding.signature), finding.count);
    for (const records::Build& build : campaign.builds) {
      auto standing =
          std::ranges::find(finding.standings, build.compiler, &records::Standing::compiler);
      page += "<td>" + (standing == finding.standings.end() ? "" : badge(nameOf(standing->state)));
    }
  }
  return page + "</table></div>";
}

std::string changes(const records::Campaign& campaign) {
  if (!campaign.changes.hasPrevious)
    return "<p>There is no previous campaign to compare with.</p>";
  std::string items;
  for (auto [what, signatures] : {std::pair{"Returned", &campaign.changes.returned},
                                  {"First seen", &campaign.changes.appeared},
                                  {"Fixed", &campaign.changes.fixed}})
    for (const std::string& signature : *signatures)
      items += fmt::format("<li>{}: {}", what, linkTo(campaign, signature));
  return items.empty() ? "<p>Nothing has changed.</p>" : R"(<ul id="changes">)" + items + "</ul>";
}

std::string builds(const records::Campaign& campaign) {
  std::string page =
      R"(<div class="wide"><table><tr><th>Name<th>Command<th>Version<th>Fingerprint<th>Since)";
  for (const records::Build& build : campaign.builds)
    page += fmt::format("<tr>{}<td>{}{}<td>{}{}", element("td", build.compiler),
                        element("code", build.command), element("td", build.version),
                        element("code", build.fingerprint), element("td", build.firstSeen));
  return page + "</table></div>";
}

std::string listing(const records::Finding& finding) {
  const records::Result& example = finding.example;
  size_t faulty =
      (example.differences.empty() ? example.location : example.differences[0].location).line;
  std::string page = R"(<pre class="source">)";
  size_t number = 0;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(finding.source).rtrim(), '\n')) {
    std::string row = fmt::format("<i>{:>3}  </i>{}", ++number, escapeMarkup(line.rtrim('\r')));
    page += (number == faulty ? "<mark>" + row + "</mark>" : row) + "\n";
  }
  return page + "</pre>";
}

std::string traces(const records::Difference& difference) {
  std::string page = R"(<table class="trace"><tr><th>Expected<th>Observed)";
  for (auto [due, seen] :
       pairUp(difference.expected, difference.observed, stepsAround, stepsAround)) {
    std::string left = due ? difference.expected[*due] : "";
    std::string right = seen ? difference.observed[*seen] : "";
    page += (left == right ? "<tr>" : R"(<tr class="differs">)") + element("td", left) +
            element("td", right);
  }
  return page + "</table>";
}

std::string section(const records::Finding& finding, size_t index) {
  std::string page =
      fmt::format(R"(<section id="finding-{}"><h2>{} {}</h2><table class="facts">)", index,
                  badge(nameOf(finding.status)), escapeMarkup(headlineOf(finding)));
  auto fact = [&](std::string_view name, const std::string& markup) {
    page += fmt::format("<tr><th>{}<td>{}", name, markup);
  };
  const records::Result& example = finding.example;
  const records::Difference* difference =
      example.differences.empty() ? nullptr : &example.differences[0];
  fact("signature", element("code", finding.signature));
  for (const auto& [name, value] : factsOf(finding))
    fact(name, escapeMarkup(value));
  if (difference) {
    if (difference->isRuleKnown)
      fact("rule", escapeMarkup(citeRule(difference->rule)));
    fact("replay", element("code", difference->replay));
  } else {
    fact("reason", escapeMarkup(example.reason));
  }
  page += R"(</table><div class="columns"><div><h3>Source</h3>)" + listing(finding) + "</div><div>";
  page += difference ? "<h3>Traces</h3>" + traces(*difference)
                     : "<h3>The compiler's output</h3>" + element("pre", example.compilerOutput);
  page += "</div></div>";
  if (std::string drawn = difference ? drawLifetimes(*difference) : ""; !drawn.empty())
    page += R"(<h3>Lifetimes on the failing path</h3><div class="wide">)" + drawn + "</div>";
  if (finding.reproducer)
    page += fmt::format(R"(<details><summary>Bug report</summary><p><a rel="noreferrer" href="{}">)"
                        "Open in Compiler Explorer</a></p>{}</details>",
                        escapeMarkup(explorerLink(finding)), element("pre", bugReport(finding)));
  return page + "</section>\n";
}

} // namespace

std::string toHtml(const records::Campaign& campaign) {
  std::string page = head;
  page += fmt::format("<h1>unwindle campaign</h1><p>{}{}.</p>\n", tallyOf(campaign),
                      campaign.wasInterrupted ? "; the latest run has not finished" : "");
  if (!campaign.poorlyTested.empty())
    page += element("p", "Too little was settled on " + llvm::join(campaign.poorlyTested, ", "));
  for (const records::Claim& claim : campaign.claims)
    page += element("p", describe(claim));
  page += "<h2>Findings by compiler</h2>" + overview(campaign);
  page += "\n<h2>Since the previous campaign</h2>" + changes(campaign);
  page += R"(<h2>Discoveries over time</h2><div class="wide">)" + drawDiscoveries(campaign);
  page += "</div>\n<h2>Compilers</h2>" + builds(campaign) + "\n";
  for (auto [index, finding] : llvm::enumerate(campaign.findings))
    page += section(finding, index);
  if (!campaign.coverage.empty())
    page += "<section><h2>Coverage</h2>" + coverageTable(campaign.coverage) + "</section>\n";
  if (campaign.unsettledExample)
    page += fmt::format("<section><h2>Not settled: {}, such as</h2>{}</section>\n",
                        counted(campaign.unsettledInRun, "result"),
                        element("pre", describe(*campaign.unsettledExample)));
  return page + "</body></html>\n";
}

} // namespace unwindle::render
