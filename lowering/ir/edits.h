#pragma once

#include "oracle/case.h"

namespace unwindle::ir {

/// The IR after the `nth` of the edits that make it smaller, or none if it has no more. The result
/// may be the same, or not valid. The largest edits come first.
std::optional<std::string> afterEdit(const Source& source, size_t nth);

} // namespace unwindle::ir
