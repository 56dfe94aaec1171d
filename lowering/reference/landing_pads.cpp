// Pads in the Itanium ABI. A landing pad saves the exception, and branches into the chain.

#include "lowering/reference/function_writer.h"

namespace unwindle::reference {

namespace {

llvm::Type* landed(Emitter& out) { return llvm::StructType::get(out.getPtrTy(), out.getInt32Ty()); }

/// A cleanup that unwinding runs may catch an exception of its own, so it has its own variables.
Value* savedException(Emitter& out, const std::string& parent) {
  return out.variable("exception." + parent, landed(out));
}

Value* savedPart(Emitter& out, const std::string& parent, unsigned part) {
  return out.CreateExtractValue(out.CreateLoad(landed(out), savedException(out, parent)), part);
}

// [except.handle]: an implicit handler is active when a throw leads to terminate.
void callTerminate(ModuleWriter& module, Emitter& out, Value* exception) {
  out.CreateCall(module.runtimeFunction("__cxa_begin_catch"), exception);
  out.CreateCall(module.runtimeFunction("terminate"));
  out.CreateUnreachable();
}

} // namespace

std::string FunctionWriter::landingPad(Routine& routine, uint32_t index) {
  Emitter& out = routine.out;
  bool terminates = routine.pads[index].kind == Pad::Kind::Terminate;
  std::string label = terminates ? "terminate" : fmt::format("landing.{}", index);
  out.aside(label, [&] {
    llvm::LandingPadInst* pair = out.CreateLandingPad(landed(out), 0);
    std::set<std::optional<core::TypeId>> caught;
    auto add = [&](std::optional<core::TypeId> type) {
      if (caught.insert(type).second)
        pair->addClause(type ? module.typeInfo(*type) : out.null());
    };
    bool cleansUp = false;
    for (uint32_t step = index; step != none; step = routine.pads[step].next) {
      const Pad& pad = routine.pads[step];
      cleansUp |= pad.kind == Pad::Kind::Cleanup;
      if (pad.kind == Pad::Kind::Terminate)
        add(std::nullopt);
      if (pad.kind == Pad::Kind::Dispatch && !programFacts.nodeAt<core::Try>(pad.site))
        refuse("a filter, with landing pads,", pad.site);
      if (pad.kind == Pad::Kind::Dispatch)
        for (const core::Handler& handler : node<core::Try>(pad.site).handlers)
          add(handler.type);
    }
    if (terminates)
      return callTerminate(module, out, out.CreateExtractValue(pair, 0));
    pair->setCleanup(cleansUp && !caught.contains(std::nullopt));
    out.CreateStore(pair, savedException(out, routine.pads[index].parent));
    out.jump(fmt::format("unwind.{}", index));
  });
  return label;
}

void FunctionWriter::writeItaniumPad(Routine& routine, uint32_t index) {
  Emitter& out = routine.out;
  Pad pad = routine.pads[index];
  if (pad.kind == Pad::Kind::Terminate)
    return callTerminate(module, out, savedPart(out, pad.parent, 0));
  std::string next = pad.next == none ? "resume" : fmt::format("unwind.{}", pad.next);
  if (pad.next == none)
    out.aside(next,
              [&] { out.CreateResume(out.CreateLoad(landed(out), savedException(out, "none"))); });
  if (pad.kind == Pad::Kind::Dispatch)
    writeSelection(routine, pad);
  else
    writeUnwindingCopy(routine, index, std::to_string(index));
  out.jump(next);
}

Value* FunctionWriter::exceptionOfHandler(Copy& copy, uint32_t handler) {
  return variable(copy, fmt::format("caught.{}{}", handler, copy.suffix), core::Type::Ptr);
}

void FunctionWriter::writeSelection(Routine& routine, const Pad& pad) {
  Emitter& out = routine.out;
  uint32_t number = std::ranges::find(handlers, pad.site, &HandlerCode::attempt) - handlers.begin();
  Value* selector = savedPart(out, pad.parent, 1);
  for (const core::Handler& handler : node<core::Try>(pad.site).handlers) {
    if (!handler.early.empty())
      refuse("a handler with an early block, with landing pads,", pad.site);
    std::string next = out.newLabel("not.caught");
    if (handler.type) {
      Value* wanted = out.CreateIntrinsic(llvm::Intrinsic::eh_typeid_for, {out.getPtrTy()},
                                          {module.typeInfo(*handler.type)});
      out.jumpUnless(out.CreateICmpEQ(selector, wanted), next, "catch");
    }
    Value* exception = savedPart(out, pad.parent, 0);
    out.CreateStore(exception, exceptionOfHandler(*pad.copy, number));
    assign(routine, handler.caught,
           out.CreateCall(module.runtimeFunction("__cxa_get_exception_ptr"), exception));
    enterHandler(*pad.copy, pad.site, handlers[number].range.begin, number);
    ++number;
    out.begin(next);
  }
}

} // namespace unwindle::reference
