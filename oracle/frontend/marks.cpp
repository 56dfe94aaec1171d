#include "oracle/frontend/marks.h"

#include <llvm/Support/SaveAndRestore.h>

namespace unwindle::frontend {

using enum core::SourceConstruct;

void emitStep(core::Builder& out, core::SourceConstruct end, core::Builder::Emit contents) {
  core::Block block = out.block(contents);
  if (!block.empty() && !out.provenance.isIn(Operator))
    block.back().provenance.add(end);
  out.splice(std::move(block));
}

void emitTemporary(core::Builder& out, core::Builder::Emit contents) {
  llvm::SaveAndRestore outer(out.provenance.constructs);
  out.provenance.add(Operator);
  out.provenance.add(Temporary);
  core::Block block = out.block(contents);
  if (!block.back().provenance.isIn(EndOfTemporary)) {
    block.front().provenance.add(StartOfTemporary);
    block.back().provenance.add(EndOfTemporary);
  }
  out.splice(std::move(block));
}

} // namespace unwindle::frontend
