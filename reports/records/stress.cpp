#include "reports/records/stress.h"

namespace unwindle::records {

ExitCode exitCodeFor(const StressReport& report) {
  if (!report.findings.empty())
    return ExitCode::CompilerWrong;
  return report.doubt ? ExitCode::NotSettled : ExitCode::Right;
}

} // namespace unwindle::records
