#pragma once

// The features that ClangIR lacks.

#include "reports/records/result.h"

#include <map>

namespace unwindle::render {

/// The reason of a result for such a feature.
std::string unimplemented(const std::string& feature);

/// How many results each feature has made unsupported.
std::map<std::string, unsigned> tallyUnimplemented(std::span<const records::Result> results);
/// The commonest first. Empty if there is none.
std::string describeUnimplemented(std::span<const records::Result> results);

} // namespace unwindle::render
