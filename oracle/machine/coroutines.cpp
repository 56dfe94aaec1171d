// Frames that are saved and taken up again, and the coroutines that the environment holds.

#include "oracle/machine/machine.h"

#include <algorithm>

namespace unwindle::machine {

using namespace core;

// The frame itself goes on, since [expr.await] calls await_suspend once the coroutine is suspended.
void Machine::saveFrame(Pointer key) {
  const Frame& top = frame();
  if (!program().functions[top.function].resumable || top.caller != Caller::Code ||
      exits.size() != top.firstExit)
    undefined("save_frame in a cleanup, or in a function that is not resumable");
  if (!automatics.empty() && automatics.back().frame + 1 == frames.size())
    unsupported("alloca in a coroutine");
  forgetSavedFrame();
  auto from = [](const auto& stack, uint32_t first) {
    return llvm::ArrayRef(stack).drop_front(first).vec();
  };
  savedFrames.push_back({key, top, from(registers, top.firstRegister),
                         from(cleanups, top.firstCleanup), from(strands, top.firstStrand),
                         from(accesses, top.firstAccess)});
}

void Machine::forgetSavedFrame() {
  std::erase_if(savedFrames, [&](const SavedFrame& saved) {
    return saved.frame.firstBlock == frame().firstBlock;
  });
}

void Machine::leaveFrame(Value result) {
  if (!program().functions[frame().function].resumable || frame().caller != Caller::Code ||
      exits.size() != frame().firstExit)
    undefined("leave_frame in a cleanup, or in a function that is not resumable");
  popFrame(true);
  resume(result);
}

void Machine::restoreFrame(Pointer key) {
  auto found = std::ranges::find(savedFrames, key, &SavedFrame::key);
  if (found == savedFrames.end())
    undefined("resuming or destroying a coroutine that is not suspended");
  SavedFrame saved = std::move(*found);
  savedFrames.erase(found);
  for (Frame& other : frames)
    other.isSuperseded |= other.firstBlock == saved.frame.firstBlock;

  pushFrame(saved.frame.function, saved.frame.point, saved.frame.firstBlock, Caller::Code);
  auto renumbered = [&](uint32_t strand) {
    return strand == none ? none : strand - saved.frame.firstStrand + frame().firstStrand;
  };
  frame().strand = renumbered(saved.frame.strand);
  for (Strand strand : saved.strands) {
    strand.root = renumbered(strand.root);
    strand.outer = renumbered(strand.outer);
    strand.depth = frames.size() - 1;
    strands.push_back(strand);
  }
  std::ranges::copy(saved.registers, registers.begin() + frame().firstRegister);
  llvm::append_range(cleanups, saved.cleanups);
  llvm::append_range(accesses, saved.accesses);
}

// [dcl.fct.def.coroutine]: control is transferred out of the function.
void Machine::destroyFrame(Pointer key) {
  restoreFrame(key);
  frame().isBeingDestroyed = true;
  beginExit({Exit::Kind::Return});
}

void Machine::holdCoroutinesIn(const Parameter& param, Pointer value) {
  auto hold = [&](Pointer handle) {
    std::erase(heldCoroutines, handle);
    if (!handle.isNull() && heldCoroutines.size() < coroutineLimit)
      heldCoroutines.push_back(handle);
  };
  if (!program().driver || entry->isMain)
    return;
  if (param.promiseOffset != 0 && value.offset() == param.promiseOffset)
    hold(value.base());
  if (param.kind == ParameterKind::Object)
    for (const Cell& cell : program().shapes[*param.shape].cells)
      if (cell.isHandle)
        hold({memory.peek(value + cell.offset, Type::Ptr).value_or(0)});
}

/// False if the environment has none left. It can tell only whether storage from the library's
/// operator new is still in use.
bool Machine::driveCoroutine() {
  for (; !heldCoroutines.empty(); heldCoroutines.pop_back()) {
    Pointer handle = heldCoroutines.back();
    if (!memory.isLive(handle) || handle.space() != Space::Heap || handle.offset() != 0 ||
        !llvm::is_contained({Origin::New, Origin::NewArray, Origin::CoroutineState},
                            memory.blockOf(handle).origin))
      continue;
    if (memory.load(handle, Type::Ptr) == 0)
      obeyDriver(false);
    else
      enter(*program().driver, {}, Caller::Driver);
    return true;
  }
  return false;
}

// In every ABI a state begins with the function that resumes it, and the one that destroys it.
void Machine::obeyDriver(bool resumes) {
  Pointer handle = heldCoroutines.back();
  if (!resumes)
    heldCoroutines.pop_back();
  Pointer function{
      memory.load(handle + (resumes ? 0 : pointerSizeOn(program().platform)), Type::Ptr)};
  enter(functionAt(function, 1), {handle.bits}, Caller::Entry);
}

} // namespace unwindle::machine
