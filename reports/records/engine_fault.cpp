#include "reports/records/engine_fault.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::records {

namespace {

constexpr std::string_view opening = "Cranelift (";

} // namespace

std::string nameEngine(std::string_view configuration) {
  return fmt::format("{}{})", opening, configuration);
}

std::optional<std::string> engineAtFaultIn(const Result& result) {
  llvm::StringRef account =
      result.differences.empty() ? result.reason : result.differences[0].summary;
  if (!account.consume_front(opening))
    return std::nullopt;
  return account.split(')').first.str();
}

} // namespace unwindle::records
