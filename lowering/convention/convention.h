#pragma once

#include "lowering/convention/argument_location.h"
#include "oracle/core/program.h"

namespace unwindle::convention {

/// Where the calling convention puts one parameter or result.
struct Passing {
  bool isDirect = false;
  ArgumentLocation places[2] = {};
};

struct Convention {
  std::vector<Passing> parameters;
  Passing result;
  /// The hidden pointer to the result, if there is one.
  ArgumentLocation resultAddress;
  uint32_t stackSize = 0;
  uint32_t stackAlignment = 8;
};

Convention conventionOf(const core::Signature& signature, const core::Program& program);

} // namespace unwindle::convention
