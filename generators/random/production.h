#pragma once

#include "generators/random/body.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace unwindle::random {

/// One way to write a construct: a row of a table.
template <class Result, class Request> struct Production {
  std::string_view name;
  unsigned weight;
  unsigned leastSize; ///< It is not tried on a smaller request.

  /// May decline, with a false result, as long as it has written nothing.
  Result (*make)(Body&, Request);
  Features needs = {};
  /// It needs C++ unwinding, which a function with `__try` may not have. No staple does.
  bool unwinds = false;
};

/// Tries productions in weighted random order until one accepts. A table's first row is its staple:
/// no file leaves it out, it is the last resort whatever its size, and it must never decline.
template <class Result, class Request, size_t Rows>
Result produce(const Production<Result, Request> (&table)[Rows], Body& body, Request request) {
  std::array<unsigned, Rows> weights{};
  for (size_t row = 0; row < Rows; ++row) {
    const Production<Result, Request>& each = table[row];
    if (request.size < each.leastSize || (each.unwinds && body.isStructured) ||
        !body.unit.features.hasAll(each.needs))
      continue;
    const unsigned leastFactor = each.needs.hasAny(body.unit.options.with) ? 10 : row == 0 ? 4 : 0;
    weights[row] = each.weight * std::max(body.weights.factor(each.name), leastFactor);
  }

  while (const unsigned total = std::accumulate(weights.begin(), weights.end(), 0U)) {
    size_t row = 0;
    for (unsigned ticket = body.random.below(total); ticket >= weights[row]; ++row)
      ticket -= weights[row];
    if (Result result = table[row].make(body, request))
      return result;
    weights[row] = 0;
  }
  Result result = table[0].make(body, request);
  assert(result);
  return result;
}

} // namespace unwindle::random
