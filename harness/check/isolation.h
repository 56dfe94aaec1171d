#pragma once

#include "harness/check/explored_case.h"
#include "harness/targets/build.h"

#include "oracle/syntax/rewrite.h"
#include <map>

namespace unwindle::check {

/// The source with the bodies of all other entries made harmless. Lines keep their numbers. For a
/// case that goes through the reference lowering, it is the IR of these entries.
Source keepingOnly(const ExploredCase& testCase, const std::vector<uint32_t>& entries);
/// What that does to the source.
std::vector<syntax::Change> changesToKeepOnly(const ExploredCase& testCase,
                                              const std::vector<uint32_t>& entries);

/// Compiles and links as much of the case as the compiler can take. Gives, by their indexes in the
/// program, the entries that it cannot.
std::map<uint32_t, driver::Failure> buildWhatWorks(const ExploredCase& testCase,
                                                   targets::Build& build);

/// The same for a program that was built, and that its engine refuses as a whole.
std::map<uint32_t, driver::Failure> loadWhatWorks(const ExploredCase& testCase,
                                                  targets::Build& build,
                                                  std::vector<uint32_t> entries,
                                                  const driver::Failure& failure);

} // namespace unwindle::check
