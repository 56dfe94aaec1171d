#pragma once

#include "harness/check/explored_case.h"
#include "oracle/judge/diagnosis.h"

namespace unwindle::check {

/// Puts a diagnosis into words.
records::Difference describeDifference(const ExploredCase& testCase, const core::Entry& entry,
                                       const paths::Path& path, const judge::Trace& observed,
                                       const judge::Diagnosis& diagnosis,
                                       const std::string& compiler);

/// Makes the result, with its replay lines, speak of a copy of its case at another path.
void relocate(records::Result& result, const std::string& path);

} // namespace unwindle::check
