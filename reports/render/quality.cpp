#include "reports/render/quality.h"

#include "reports/render/json_values.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>
#include <llvm/ADT/MapVector.h>

#include <map>

namespace unwindle::render {

using llvm::json::Object;

namespace {

std::string row(const std::string& subject, const records::Counts& counts) {
  return fmt::format("{:>10} {:>9}  {}\n", counts.compiler, counts.reference, printable(subject));
}

void add(records::Counts& total, const records::Counts& counts) {
  total.compiler += counts.compiler;
  total.reference += counts.reference;
}

Object toObject(const records::Counts& counts) {
  return Object{{"compiler", counts.compiler}, {"reference", counts.reference}};
}

} // namespace

std::string describe(std::span<const records::Quality> functions) {
  llvm::MapVector<std::string, std::vector<const records::Quality*>,
                  std::map<std::string, unsigned>>
      tables;
  for (const records::Quality& each : functions)
    tables[printable(each.file + " with " + each.compiler)].push_back(&each);
  std::string text;
  for (const auto& [title, members] : tables) {
    text += title + "\n  compiler reference\n";
    records::Counts pads;
    records::Counts copies;
    for (const records::Quality* each : members) {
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

std::string toJson(std::span<const records::Quality> functions) {
  llvm::json::Array results;
  for (const records::Quality& each : functions) {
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

} // namespace unwindle::render
