#pragma once

#include <span>
#include <string_view>

namespace unwindle {

struct Header {
  std::string_view name;
  std::string_view text;
};

/// The models in this folder, and the stand-ins for Microsoft's headers, named `sdk/...`.
std::span<const Header> libraryHeaders();

} // namespace unwindle
