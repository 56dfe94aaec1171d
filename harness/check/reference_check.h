#pragma once

#include "harness/check/explored_case.h"

namespace unwindle::check {

constexpr std::string_view wrongReference =
    "the reference lowering is itself wrong here, which is a bug in unwindle";

/// A back end is blamed only for IR that is proved to mean what the entry does. Says why, if it is
/// not.
std::optional<std::string> doubtAboutReference(const ExploredCase& testCase,
                                               const ExploredCase::ExploredEntry& entry);

} // namespace unwindle::check
