#include "reports/claim.h"

#include <fmt/format.h>

namespace unwindle::reports {

std::string describe(const Claim& claim) {
  return fmt::format("{}: {} up to size {} ({} programs, {}; {})", claim.compiler,
                     claim.isProved ? "right for all programs" : "no fault seen in any program",
                     claim.size, claim.programs,
                     claim.isProved ? "each run and proved" : "each run but not all proved",
                     claim.family);
}

} // namespace unwindle::reports
