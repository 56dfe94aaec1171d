#pragma once

#include <string>

namespace unwindle::render {

/// Text for an element or a quoted attribute, in HTML or XML. Lines stay lines.
std::string escapeMarkup(std::string_view text);

} // namespace unwindle::render
