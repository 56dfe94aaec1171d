#pragma once

#include "oracle/library/headers.h"

namespace unwindle::mutation {

/// The C and C++ cases of corpus/, in the order of their names.
std::span<const Header> shippedCorpus();

} // namespace unwindle::mutation
