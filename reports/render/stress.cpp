#include "reports/render/stress.h"

#include "reports/render/json_values.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::render {

using llvm::json::Object;

namespace {

template <class Kind>
std::string describeTally(const std::map<Kind, uint64_t>& tally, std::string_view noun) {
  uint64_t total = 0;
  for (auto [verdict, count] : tally)
    total += count;
  return total == 0 ? "" : fmt::format("{}: {}\n", counted(total, noun), listTally(tally));
}

template <class Kind> Object tallyAsObject(const std::map<Kind, uint64_t>& tally) {
  Object object;
  for (auto [verdict, count] : tally)
    object[std::string(nameOf(verdict))] = count;
  return object;
}

} // namespace

std::string describe(const records::StressReport& report) {
  std::string text;
  for (const auto& [signature, result, count, ir] : report.findings)
    text += fmt::format("{}, {}\n{}  {:<10}{}\n\n", printable(signature), counted(count, "time"),
                        describe(result), "IR", printable(ir));
  if (report.doubt)
    text += "The first that is not settled:\n" + describe(*report.doubt);
  return text + describeTally(report.checks, "run") + describeTally(report.proofs, "proof");
}

std::string toJson(const records::StressReport& report) {
  llvm::json::Array findings;
  for (const auto& [signature, result, count, ir] : report.findings)
    findings.push_back(Object{{"signature", toValue(signature)},
                              {"count", count},
                              {"case", toValue(result.file)},
                              {"ir", toValue(ir)},
                              {"result", toValue(result)}});
  return print(Object{{"runs", tallyAsObject(report.checks)},
                      {"proofs", tallyAsObject(report.proofs)},
                      {"findings", std::move(findings)}});
}

} // namespace unwindle::render
