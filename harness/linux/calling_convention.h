#pragma once

#include "harness/runtime/plan.h"
#include "oracle/core/program.h"

namespace unwindle::harness {

/// Where the System V x86-64 ABI puts one parameter or result.
struct Passing {
  bool isDirect = false;
  plan::Place places[2] = {};
};

struct Convention {
  std::vector<Passing> parameters;
  Passing result;
  uint32_t stackSize = 0;
  uint32_t stackAlignment = 8;
};

Convention conventionOf(const core::Signature& signature, const core::Program& program);

/// Whether the runtime can call an entry with this signature.
bool canEnter(const core::Signature& signature, const core::Program& program);

} // namespace unwindle::harness
