// Calls and throws: all that may need a pad.

#include "lowering/reference/function_writer.h"

namespace unwindle::reference {

using core::FunctionId;
using core::Operand;
using core::Type;

llvm::CallBase* FunctionWriter::emitCall(Cursor& cursor, llvm::FunctionCallee callee,
                                         const Values& arguments) {
  Copy& copy = cursor.copy;
  const Copy* outermost = &copy;
  while (outermost->around)
    outermost = outermost->around;
  bool isInCleanupFunclet = module.usesFunclets && outermost->kind == Copy::Kind::Unwinding;
  uint32_t pad = programFacts.mayUnwind(id, cursor.point) && !isInCleanupFunclet
                     ? unwindFrom(copy, cursor.point, *cursor.registered)
                     : none;
  return callOrInvoke(copy.routine, callee, arguments,
                      module.usesFunclets ? funcletAt(copy, cursor.point) : "none", pad);
}

llvm::CallBase* FunctionWriter::callOrInvoke(Routine& routine, llvm::FunctionCallee callee,
                                             const Values& arguments, const std::string& funclet,
                                             uint32_t pad) {
  Emitter& out = routine.out;
  if (pad == none)
    return out.CreateCall(callee, arguments, out.within(funclet));
  std::string next = out.newLabel("returned");
  std::string unwind =
      module.usesFunclets ? fmt::format("unwind.{}", pad) : landingPad(routine, pad);
  llvm::CallBase* call =
      out.CreateInvoke(callee, out.block(next), out.block(unwind), arguments, out.within(funclet));
  out.begin(next);
  return call;
}

Value* FunctionWriter::callRuntime(Cursor& cursor, std::string_view purpose,
                                   const Values& arguments) {
  return emitCall(cursor, module.runtimeFunction(purpose), arguments);
}

bool FunctionWriter::isInEarlyBlock(const Cursor& cursor) const {
  uint32_t handler = handlerAt(cursor.copy, cursor.point);
  return handler != none && handlers[handler].early.contains(cursor.point);
}

void FunctionWriter::callAs(Cursor& cursor, const core::Call& node, FunctionId callee,
                            const Prototype& prototype, Value* address) {
  Values arguments;
  for (auto [argument, type] :
       llvm::zip(node.arguments, module.program.functions[callee].registers))
    arguments.push_back(read(cursor, argument, type));
  assign(cursor.copy.routine, node.result,
         prototype.call(cursor.out(), address, arguments,
                        [&](llvm::FunctionCallee called, const Values& passed) {
                          return emitCall(cursor, called, passed);
                        }));
}

// A constant argument has no type, so the functions that the call may reach must tell it.
void FunctionWriter::callIndirectly(Cursor& cursor, const core::Call& node) {
  std::vector<FunctionId> targets = programFacts.targetsOf(node, id);
  if (targets.empty())
    return endBlock(cursor);
  Emitter& out = cursor.out();
  Value* address = read(cursor, node.callee, Type::Ptr);
  std::string done = out.newLabel("called");
  Prototype usual = module.prototypeOf(targets[0]);
  for (FunctionId target : targets)
    if (Prototype own = module.prototypeOf(target); own != usual) {
      std::string other = out.newLabel("other.callee");
      out.jumpUnless(out.CreateICmpEQ(address, module.addressOf(target)), other, "callee");
      callAs(cursor, node, target, own, address);
      out.jump(done);
      out.begin(other);
    }
  callAs(cursor, node, targets[0], usual, address);
  out.jump(done);
  out.begin(done);
}

void FunctionWriter::lower(Cursor& cursor, const core::Call& node) {
  if (isInEarlyBlock(cursor))
    return;
  if (node.callee.kind != Operand::Kind::Function)
    return callIndirectly(cursor, node);
  FunctionId target{node.callee.id};
  if (const std::optional<core::Stub>& stub = module.program.functions[target].stub)
    callAs(cursor, node, target, module.prototypeOf(stub->signature), module.nativeStub(target));
  else
    callAs(cursor, node, target, module.prototypeOf(target), module.addressOf(target));
}

void FunctionWriter::endBlock(Cursor& cursor) {
  cursor.out().CreateUnreachable();
  cursor.registered.reset();
}

void FunctionWriter::lower(Cursor& cursor, const core::Throw& node) {
  Value* object = read(cursor, node.object, Type::Ptr);
  if (module.usesFunclets)
    callRuntime(cursor, "_CxxThrowException",
                {object, module.throwInfo(node.type, node.destructor)});
  else
    callRuntime(cursor, "__cxa_throw",
                {object, module.typeInfo(node.type), read(cursor, node.destructor, Type::Ptr)});
  endBlock(cursor);
}

void FunctionWriter::lower(Cursor& cursor, const core::Rethrow& /*node*/) {
  if (module.usesFunclets)
    callRuntime(cursor, "_CxxThrowException", Values(2, cursor.out().null()));
  else
    callRuntime(cursor, "__cxa_rethrow");
  endBlock(cursor);
}

void FunctionWriter::lower(Cursor& cursor, const core::Stop& node) {
  if (node.kind == core::Stop::Kind::Unsupported)
    cursor.out().CreateIntrinsic(llvm::Intrinsic::trap, {});
  endBlock(cursor);
}

} // namespace unwindle::reference
