#pragma once

#include <cassert>
#include <cstdint>
#include <iterator>
#include <random>
#include <ranges>

namespace unwindle::random {

/// Draws that are the same everywhere: the standard fixes its engines, but not its distributions.
///
/// Nor does it fix the order of arguments and operands. Anything that draws, or takes a tag or a
/// name, must therefore be the only such thing in its expression.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  uint64_t bits() { return engine(); }

  unsigned below(size_t limit) {
    assert(limit > 0);
    return bits() % limit;
  }

  unsigned between(unsigned least, unsigned most) { return least + below(most - least + 1); }

  bool percent(unsigned chance) { return below(100) < chance; }

  template <class Range> auto pick(const Range& range) { return range[below(std::size(range))]; }

  template <class Item> Item pick(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

  /// One of the items that satisfy the predicate, or null.
  template <class Range, class Predicate>
  const std::ranges::range_value_t<Range>* pickIf(const Range& range, Predicate accepts) {
    const std::ranges::range_value_t<Range>* picked = nullptr;
    unsigned accepted = 0;
    for (const auto& item : range)
      if (accepts(item) && below(++accepted) == 0)
        picked = &item;
    return picked;
  }

private:
  std::mt19937_64 engine;
};

} // namespace unwindle::random
