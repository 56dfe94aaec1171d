#include "reports/records/quality.h"

namespace unwindle::records {

ExitCode exitCodeFor(std::span<const Quality> functions) {
  return llvm::all_of(functions, [](const Quality& each) { return each.reason.empty(); })
             ? ExitCode::Right
             : ExitCode::NotSettled;
}

} // namespace unwindle::records
