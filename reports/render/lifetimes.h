#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace unwindle::render {

/// One object or allocation, by the indexes of the tokens that begin and end it.
struct Life {
  std::string name;
  std::optional<size_t> birth;
  std::vector<size_t> deaths = {};
};

/// The lives in one trace. `other` helps to tell a constructor from a function.
std::vector<Life> livesIn(std::span<const std::string> trace, std::span<const std::string> other);

} // namespace unwindle::render
