#pragma once

// How a compiler and the oracle come to read one case alike, be it C++ or core text.

#include "harness/explored_case.h"
#include "lowering/compiler.h"

namespace unwindle::harness {

/// Reads C++, or core text if the name ends in `.core`.
Case readAnyCase(const Source& source, const Profile& profile);
/// The same, with no compiler to ask.
Case readAlone(const Source& source, const lowering::Flags& flags = {});

/// The compiler with the case's flags. For core text, that is its platform.
std::variant<lowering::Toolchain, lowering::Failure>
configureFor(const Source& source, const lowering::Compiler& compiler, const InputForm& inputForm);

/// What the oracle must read to see the case as the toolchain does.
std::variant<std::string, lowering::Failure> textFor(const Source& source,
                                                     const lowering::Toolchain& toolchain);

/// Core text is also completed for the profile's platform. Throws `InputError`.
Case readForTarget(const Source& source, const Profile& profile);

} // namespace unwindle::harness
