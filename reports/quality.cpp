#include "reports/quality.h"

#include "reports/json_values.h"
#include "reports/terminal.h"

#include <fmt/format.h>
#include <llvm/ADT/MapVector.h>

#include <map>

namespace unwindle::reports {

using llvm::json::Object;

namespace {

std::string row(const std::string& subject, const Counts& counts) {
  return fmt::format("{:>10} {:>9}  {}\n", counts.compiler, counts.reference, printable(subject));
}

void add(Counts& total, const Counts& counts) {
  total.compiler += counts.compiler;
  total.reference += counts.reference;
}

Object toObject(const Counts& counts) {
  return Object{{"compiler", counts.compiler}, {"reference", counts.reference}};
}

} // namespace

ExitCode exitCodeFor(std::span<const Quality> functions) {
  return llvm::all_of(functions, [](const Quality& each) { return each.reason.empty(); })
             ? ExitCode::Right
             : ExitCode::NotSettled;
}

std::string describe(std::span<const Quality> functions) {
  llvm::MapVector<std::string, std::vector<const Quality*>, std::map<std::string, unsigned>> tables;
  for (const Quality& each : functions)
    tables[printable(each.file + " with " + each.compiler)].push_back(&each);
  std::string text;
  for (const auto& [title, members] : tables) {
    text += title + "\n  compiler reference\n";
    Counts pads;
    Counts copies;
    for (const Quality* each : members) {
      if (!each->reason.empty()) {
        text += fmt::format("{:>10} {:>9}  {}\n", "-", "-",
                            printable(each->function + ": " + each->reason));
        continue;
      }
      text += row(each->function + ": pads", each->pads);
      add(pads, each->pads);
      for (const auto& [callee, variable, counts] : each->cleanups) {
        text += row(fmt::format("  copies of {}{}", callee,
                                variable.empty() ? "" : " for '" + variable + "'"),
                    counts);
        add(copies, counts);
      }
    }
    text += row("pads in all", pads) + row("copies in all", copies);
  }
  return text;
}

std::string toJson(std::span<const Quality> functions) {
  llvm::json::Array results;
  for (const Quality& each : functions) {
    Object result{{"file", toValue(each.file)},
                  {"function", toValue(each.function)},
                  {"compiler", toValue(each.compiler)}};
    llvm::json::Array cleanups;
    for (const auto& [callee, variable, counts] : each.cleanups)
      cleanups.push_back(Object{{"callee", toValue(callee)},
                                {"variable", toValue(variable)},
                                {"copies", toObject(counts)}});
    if (each.reason.empty()) {
      result["pads"] = toObject(each.pads);
      result["cleanups"] = std::move(cleanups);
    } else {
      result["reason"] = toValue(each.reason);
    }
    results.push_back(std::move(result));
  }
  return print(Object{{"results", std::move(results)}});
}

} // namespace unwindle::reports
