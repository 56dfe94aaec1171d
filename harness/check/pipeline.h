#pragma once

// The steps of a check, in order: configure, translate, explore, build, run, judge.

#include "harness/check/explored_case.h"
#include "harness/check/translate.h"

namespace unwindle::check {

using Results = std::vector<records::Result>;

Toolchains configure(const Source& source, std::span<const driver::Compiler> compilers,
                     const CheckOptions& options, Failures& failures);

/// The steps after `translate`. Gives the results of each of the translation's compilers.
std::map<size_t, Results> runAndJudge(const Source& source, Translation translation,
                                      std::span<const driver::Compiler> compilers,
                                      CheckOptions options, unsigned jobs);

/// Results with only the names and places of a case's entries, for a compiler that is not run.
Results entriesOf(const Source& source, const CheckOptions& options);

} // namespace unwindle::check
