#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace unwindle::render {

/// A token of each trace, or of only one, by its index.
struct Pairing {
  std::optional<size_t> expected;
  std::optional<size_t> observed;
};

/// Pairs equal tokens, from `before` tokens ahead of the first difference to `after` steps past it.
std::vector<Pairing> pairUp(std::span<const std::string> expected,
                            std::span<const std::string> observed, size_t before, size_t after);

} // namespace unwindle::render
