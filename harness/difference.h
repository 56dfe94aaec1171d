#pragma once

#include "harness/subject.h"
#include "oracle/judge/diagnosis.h"

namespace unwindle::harness {

/// Puts a diagnosis into words.
reports::Difference describeDifference(const Subject& subject, const core::Entry& entry,
                                       const paths::Path& path, const judge::Trace& observed,
                                       const judge::Diagnosis& diagnosis,
                                       const std::string& compiler);

} // namespace unwindle::harness
