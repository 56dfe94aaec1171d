#pragma once

// How a compiler and the oracle come to read one case alike, be it C++ or core text.

#include "harness/check/explored_case.h"
#include "lowering/driver/compiler.h"

namespace unwindle::check {

/// Reads C++, or core text if the name ends in `.core`.
Case readAnyCase(const Source& source, const Profile& profile);
/// The same, with no compiler to ask.
Case readAlone(const Source& source, const driver::Flags& flags = {});

/// The compiler with the case's flags. For core text, that is its platform.
std::variant<driver::Toolchain, driver::Failure>
configureFor(const Source& source, const driver::Compiler& compiler, const InputForm& inputForm);

/// What the oracle must read to see the case as the toolchain does.
std::variant<std::string, driver::Failure> textFor(const Source& source,
                                                   const driver::Toolchain& toolchain);

/// Core text is also completed for the profile's platform. Throws `InputError`.
Case readForTarget(const Source& source, const Profile& profile);

} // namespace unwindle::check
