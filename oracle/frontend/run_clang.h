#pragma once

#include "oracle/case.h"

namespace clang {
class DiagnosticConsumer;
class FrontendAction;
} // namespace clang

namespace unwindle::frontend {

/// Where Clang finds our models of the library. It is only in memory.
inline const std::string libraryFolder = "/unwindle-library/";

/// Runs the action on the source as the profile reads it, on a stack that is deep enough.
void runClang(const Source& source, const Profile& profile, clang::DiagnosticConsumer& diagnostics,
              clang::FrontendAction& action);

} // namespace unwindle::frontend
