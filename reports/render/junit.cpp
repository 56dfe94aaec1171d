#include "reports/render/junit.h"

#include "reports/render/markup.h"
#include "reports/render/summary.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace unwindle::render {

namespace {

class Suite {
public:
  explicit Suite(const std::string& compiler) : name(escapeMarkup(compiler)) {}

  void add(const std::string& test, const std::string& outcome = "") {
    ++tests;
    body += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", name,
                        escapeMarkup(test), outcome);
  }
  void skip(const std::string& test, const std::string& why) {
    ++skipped;
    add(test, fmt::format(R"(<skipped message="{}"/>)", escapeMarkup(why)));
  }
  /// Nothing is known to be wrong, and yet the night is not green.
  void doubt(const std::string& test, const std::string& why) {
    ++errors;
    add(test, fmt::format(R"(<error message="{}"/>)", escapeMarkup(why)));
  }
  void fail(const std::string& test, const std::string& why, const std::string& details) {
    ++failures;
    add(test, fmt::format(R"(<failure message="{}">{}</failure>)", escapeMarkup(why),
                          escapeMarkup(details)));
  }

  std::string print() const {
    return fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" "
                       "skipped=\"{}\">\n{}  </testsuite>\n",
                       name, tests, failures, errors, skipped, body);
  }

private:
  std::string name;
  std::string body;
  unsigned tests = 0;
  unsigned failures = 0;
  unsigned errors = 0;
  unsigned skipped = 0;
};

} // namespace

std::string toJUnit(const records::Campaign& campaign) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"unwindle\">\n";
  for (const records::Build& build : campaign.builds) {
    Suite suite(build.compiler);
    if (campaign.wasInterrupted)
      suite.doubt("generated cases", "the run has not finished");
    else if (llvm::is_contained(campaign.poorlyTested, build.compiler))
      suite.doubt("generated cases", "too little was settled");
    else
      suite.add("generated cases");
    for (const records::Finding& finding : campaign.findings) {
      auto standing =
          std::ranges::find(finding.standings, build.compiler, &records::Standing::compiler);
      if (standing == finding.standings.end())
        continue;
      std::string why =
          fmt::format("{}: {}", nameOf(finding.status), headlineOf(finding) + remarksOn(finding));
      if (standing->state == records::Standing::State::Fixed ||
          standing->state == records::Standing::State::Right)
        suite.add(finding.signature);
      else if (standing->failsCampaign)
        suite.fail(finding.signature, why, describe(finding));
      else if (finding.status == records::Finding::Status::Flaky ||
               finding.status == records::Finding::Status::NotSettled)
        suite.doubt(finding.signature, why);
      else
        suite.skip(finding.signature, finding.tracker.empty() ? why : why + "; " + finding.tracker);
    }
    xml += suite.print();
  }
  return xml + "</testsuites>\n";
}

} // namespace unwindle::render
