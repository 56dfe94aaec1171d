#pragma once

#include "reports/records/claim.h"

namespace unwindle::render {

std::string describe(const records::Claim& claim);

} // namespace unwindle::render
