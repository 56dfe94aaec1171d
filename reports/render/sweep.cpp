#include "reports/render/sweep.h"

#include "reports/render/json_values.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>

namespace unwindle::render {

std::string describe(const records::Sweep& sweep) {
  std::string text;
  for (const auto& [file, why] : sweep.passedOver)
    text += printable(fmt::format("{}: passed over: {}", file, why)) + "\n";
  if (sweep.unsupported.empty())
    return text + "no unsupported construct\n";
  return text + "unsupported constructs, by entries:\n" + tabulate(sweep.unsupported);
}

std::string withSweep(const std::string& json, const records::Sweep& sweep) {
  llvm::json::Value whole = llvm::cantFail(llvm::json::parse(json));
  llvm::json::Array passedOver;
  for (const auto& [file, why] : sweep.passedOver)
    passedOver.push_back(llvm::json::Object{{"file", toValue(file)}, {"reason", toValue(why)}});
  llvm::json::Object unsupported;
  for (const auto& [construct, entries] : sweep.unsupported)
    unsupported[construct] = entries;
  whole.getAsObject()->try_emplace("passed_over", std::move(passedOver));
  whole.getAsObject()->try_emplace("unsupported", std::move(unsupported));
  return print(whole);
}

} // namespace unwindle::render
