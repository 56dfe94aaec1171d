#pragma once

#include "lowering/ir/module.h"

namespace unwindle::ir {

/// The interface of two modules, as far as their declarations tell it: a core program whose entries
/// are those of `left`, with no bodies. The modules are for one platform.
core::Program interfaceOf(const Module& left, const Module& right);

/// The interface of one module, with only what a native environment can provide.
core::Program nativeInterfaceOf(const Module& module);

} // namespace unwindle::ir
