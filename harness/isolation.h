#pragma once

#include "harness/explored_case.h"
#include "harness/target/build.h"

#include <map>

namespace unwindle::harness {

/// The source with the bodies of all other entries made harmless. Lines keep their numbers. For a
/// case that goes through the reference lowering, it is the IR of these entries.
Source keepingOnly(const ExploredCase& testCase, const std::vector<uint32_t>& entries);

/// Compiles and links as much of the case as the compiler can take. Gives, by their indexes in the
/// program, the entries that it cannot.
std::map<uint32_t, lowering::Failure> buildWhatWorks(const ExploredCase& testCase, Build& build);

/// The same for a program that was built, and that its engine refuses as a whole.
std::map<uint32_t, lowering::Failure> loadWhatWorks(const ExploredCase& testCase, Build& build,
                                                    std::vector<uint32_t> entries,
                                                    const lowering::Failure& failure);

} // namespace unwindle::harness
