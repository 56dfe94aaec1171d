#include "reports/render/claim.h"

#include <fmt/format.h>

namespace unwindle::render {

std::string describe(const records::Claim& claim) {
  return fmt::format("{}: {} up to size {} ({} programs, {}; {})", claim.compiler,
                     claim.isProved ? "right for all programs" : "no fault seen in any program",
                     claim.size, claim.programs,
                     claim.isProved ? "each run and proved" : "each run but not all proved",
                     claim.family);
}

} // namespace unwindle::render
