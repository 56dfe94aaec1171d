#pragma once

// Marks in the provenance that show where the parts of an expression begin and end.

#include "oracle/core/builder.h"
#include "oracle/core/source_construct.h"

namespace unwindle::frontend {

/// Emits a left operand of a comma, or an element of a list. It is a step if no other operator is
/// around it.
void emitStep(core::Builder& out, core::SourceConstruct end, core::Builder::Emit contents);
/// Emits the making of a temporary, with its storage and its cleanup.
void emitTemporary(core::Builder& out, core::Builder::Emit contents);

} // namespace unwindle::frontend
