#pragma once

#include "generators/random/random_case.h"
#include "lowering/driver/compiler.h"
#include "reports/records/stress.h"

namespace unwindle::campaign {

struct StressOptions {
  /// If there is none, cases are generated.
  std::vector<Source> sources = {};
  /// `functions` is their number in all. `seed` is also that of the first case's stress.
  random::CaseOptions cases = {};
  uint32_t paths = 0;
  /// It is made once there is a finding, and gets the case and the IR of each.
  std::string folder = {};
  unsigned jobs = 1;
};

/// Our own LLVM's `llc`, at -O0 and -O2, for landing pads and for funclets.
std::vector<std::string> defaultBackEnds();

/// Has each compiler compile the stressed reference lowering, runs that, and proves win-eh-prepare.
records::StressReport stress(std::span<const driver::Compiler> compilers,
                             const StressOptions& options);

} // namespace unwindle::campaign
