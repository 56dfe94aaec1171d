// Filters, and cleanups that need pads of their own, become functions. A cleanup funclet may hold
// no pad, and a filter runs on top of the frame that threw. Both reach the variables of the main
// function through `llvm.localescape`.

#include "lowering/reference/function_writer.h"

namespace unwindle::reference {

bool FunctionWriter::needsOutlining(Point site) const {
  Range body = bodyOf(site);
  // With the C++ personality, the runtime itself terminates if an exception leaves the funclet.
  for (Point point = body.begin; point < body.end && isStructured; ++point)
    if (programFacts.mayUnwind(id, point))
      return true;
  return module.usesFunclets && programFacts.holds<core::Try>(body);
}

// A filter may be asked again while it runs, so what only it uses must be its own. For a cleanup,
// that only keeps the frame small, and must not part a register from a helper further in.
bool FunctionWriter::isPrivateTo(const Routine& routine, core::Register which) const {
  Range range = mentions[core::indexOf(which)];
  if (routine.kind == Routine::Kind::Main || range.begin < routine.range.begin ||
      range.end > routine.range.end)
    return false;
  for (Point point = range.begin; point < range.end && routine.kind == Routine::Kind::Cleanup;
       ++point)
    if (programFacts.nodeAt<core::Cleanup>(point) || programFacts.nodeAt<core::Guarded>(point) ||
        at(point).role == machine::Role::EndCleanup || at(point).role == machine::Role::EndSearch)
      return false;
  return true;
}

Value* FunctionWriter::frameOf(Routine& helper) {
  return helper.kind == Routine::Kind::Filter ? helper.out.inEntry("frame", {})
                                              : helper.out.function.getArg(0);
}

Value* FunctionWriter::inFrame(Routine& routine, const std::string& name, llvm::Type* type,
                               llvm::MaybeAlign alignment) {
  Value* own = routines.front().out.variable(name, type, alignment);
  if (routine.kind == Routine::Kind::Main)
    return own;
  size_t index = llvm::find(escaped, own) - escaped.begin();
  if (index == escaped.size())
    escaped.push_back(own);
  Emitter& out = routine.out;
  return out.inEntry(name, [&] {
    return out.CreateIntrinsic(llvm::Intrinsic::localrecover,
                               {&main, frameOf(routine), out.getInt32(index)});
  });
}

llvm::Function* FunctionWriter::outline(Routine::Kind kind, Routine& host, Range range) {
  if (host.kind == Routine::Kind::Filter)
    refuse("a __try or a throwing cleanup inside a filter", range.begin);
  bool isFilter = kind == Routine::Kind::Filter;
  // A filter depends on the frame that it is called for.
  llvm::Function* caller = &host.out.function;
  std::string name = fmt::format("{}.{}.{}", (isFilter ? caller : &main)->getName().str(),
                                 isFilter ? "filter" : "cleanup", range.begin);
  host.hasFilters |= isFilter;
  if (llvm::Function* known = main.getParent()->getFunction(name))
    return known;

  // A filter takes the exception's pointers and its host's frame, and a cleanup the main frame.
  std::vector<llvm::Type*> parameters(isFilter ? 2 : 1, host.out.getPtrTy());
  auto* helper = llvm::Function::Create(
      llvm::FunctionType::get(isFilter ? host.out.getInt32Ty() : host.out.getVoidTy(), parameters,
                              false),
      llvm::Function::InternalLinkage, name, main.getParent());
  helper->addFnAttr(llvm::Attribute::NoInline);
  Routine& routine = routines.emplace_back(kind, *helper, range);
  Emitter& out = routine.out;
  if (isFilter)
    out.inEntry("frame", [&] {
      Value* frame =
          out.CreateIntrinsic(llvm::Intrinsic::eh_recoverfp, {caller, helper->getArg(1)});
      return host.kind == Routine::Kind::Main
                 ? frame
                 : out.loadPointer(out.CreateIntrinsic(llvm::Intrinsic::localrecover,
                                                       {caller, frame, out.getInt32(0)}));
    });
  walk(copies.emplace_back(Copy::Kind::Whole, routine, range, fmt::format("helper.{}", range.begin),
                           "", "none"),
       {}, "return");
  out.begin("return");
  const auto* guarded =
      isFilter ? &std::get<core::Guarded>(at(range.end - 1).statement->node) : nullptr;
  out.giveBack(guarded ? out.CreateLoad(out.getInt32Ty(), addressOf(routine, guarded->verdict))
                       : nullptr);
  finishRoutine(routine);

  // A filter inside a helper is told only the helper's frame, and finds the main one there.
  if (routine.hasFilters) {
    Value* saved = out.variable("main.frame", out.getPtrTy());
    out.inEntry("escape", [&] {
      out.CreateIntrinsic(llvm::Intrinsic::localescape, {saved});
      return out.CreateStore(frameOf(routine), saved);
    });
  }
  return helper;
}

void FunctionWriter::callOutlined(Routine& routine, const Pad& pad, const std::string& token) {
  llvm::Function* helper = outline(Routine::Kind::Cleanup, routine, bodyOf(pad.site));
  Value* frame = routine.kind == Routine::Kind::Main
                     ? routine.out.CreateIntrinsic(llvm::Intrinsic::localaddress, {})
                     : frameOf(routine);
  callOrInvoke(routine, helper, {frame}, token, isStructured ? pad.next : none);
}

// The code of an `__except` block is not in a funclet.
void FunctionWriter::writeExceptPad(Copy& copy, const std::string& dispatch, Point guarded) {
  Emitter& out = copy.routine.out;
  const std::vector<Point>& starts = branchesOf(guarded);
  llvm::Function* filter = outline(Routine::Kind::Filter, copy.routine, {starts[1], starts[0]});
  std::string accepted = out.newLabel("except");
  out.CreateCatchRet(out.CreateCatchPad(out.token(dispatch), {filter}), out.block(accepted));
  out.begin(accepted);
  enterHandler(copy, guarded, starts[0], none);
}

} // namespace unwindle::reference
