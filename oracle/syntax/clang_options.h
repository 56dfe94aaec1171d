#pragma once

#include <string>

namespace unwindle::syntax {

/// Whether the driver of the Clang that reads our cases has this option.
bool isClangOption(const std::string& flag);

} // namespace unwindle::syntax
