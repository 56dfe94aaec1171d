#pragma once

#include "lowering/ir/module.h"

namespace unwindle::ir {

/// The border of two modules, as far as their declarations tell it: a core program whose entries
/// are those of `left`, with no bodies. The modules are for one platform.
core::Program borderOf(const Module& left, const Module& right);

/// The border of one module, with only what a native environment can provide.
core::Program nativeBorderOf(const Module& module);

} // namespace unwindle::ir
