#pragma once

#include "harness/explored_case.h"
#include "oracle/judge/diagnosis.h"

namespace unwindle::harness {

/// Puts a diagnosis into words.
reports::Difference describeDifference(const ExploredCase& testCase, const core::Entry& entry,
                                       const paths::Path& path, const judge::Trace& observed,
                                       const judge::Diagnosis& diagnosis,
                                       const std::string& compiler);

/// Makes the result, with its replay lines, speak of a copy of its case at another path.
void relocate(reports::Result& result, const std::string& path);

} // namespace unwindle::harness
