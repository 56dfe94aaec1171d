#pragma once

#include "harness/runtime/plan.h"
#include "oracle/core/program.h"

namespace unwindle::harness {

/// Where the calling convention puts one parameter or result.
struct Passing {
  bool isDirect = false;
  plan::Place places[2] = {};
};

struct Convention {
  std::vector<Passing> parameters;
  Passing result;
  /// The hidden pointer to the result, if there is one.
  plan::Place resultAddress;
  uint32_t stackSize = 0;
  uint32_t stackAlignment = 8;
};

Convention conventionOf(const core::Signature& signature, const core::Program& program);

/// Whether the runtime can call an entry with this signature.
bool canEnter(const core::Signature& signature, const core::Program& program);

} // namespace unwindle::harness
