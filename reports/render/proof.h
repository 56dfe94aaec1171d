#pragma once

#include "reports/records/proof.h"

namespace unwindle::render {

std::string describe(std::span<const records::Proof> proofs);
std::string toJson(std::span<const records::Proof> proofs);

} // namespace unwindle::render
