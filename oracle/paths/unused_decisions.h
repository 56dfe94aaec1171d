#pragma once

#include "oracle/paths/path.h"

namespace unwindle::paths {

/// The path without the decisions that no permitted execution of the entry acts on. It is left
/// whole where the machine cannot tell.
Path withoutUnusedDecisions(const machine::Code& code, const core::Entry& entry, Path path);

/// Throws `InputError` unless each decision of `given` is in one of the paths that were used.
void requireAllUsed(const Path& given, std::span<const Path> used, const core::Program& program);

} // namespace unwindle::paths
