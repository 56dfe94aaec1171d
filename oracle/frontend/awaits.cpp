// [expr.await] and [coroutine.handle]. A state begins with the function that resumes it, which is
// null at the final suspend point, and the one that destroys it.

#include "oracle/core/source_construct.h"
#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::Primitive;

namespace {

bool isAwaitOf(const Stmt* statement, const CoroutineSuspendExpr* node) {
  return cast<Expr>(statement)->IgnoreImplicit() == node;
}

} // namespace

const Expr* FunctionTranslator::await(const CoroutineSuspendExpr* node) {
  if (!function.resumable)
    unsupported("an await outside the body of its coroutine");
  // Compilers end these with their call, and the standard with the full-expression.
  for (const Expr* implicit : {node->getReadyExpr(), node->getSuspendExpr()})
    forEachNode(implicit, [](const Stmt& inner) {
      if (isa<CXXBindTemporaryExpr, CXXDefaultArgExpr>(inner))
        unsupported("a temporary or default argument in a call of await_ready or await_suspend");
    });
  Operand awaiter = place(node->getCommonExpr());
  evaluated[node->getOpaqueValue()] = awaiter;
  out.provenance.add(core::SourceConstruct::Suspension);
  out.branch(truth(node->getReadyExpr()), [] {}, [&] { suspend(node, awaiter); });
  remove(out.provenance, core::SourceConstruct::Suspension);
  if (isAwaitOf(coroutine.node->getInitSuspendStmt(), node))
    out.assign(coroutine.hasBegun, constant(1));
  return node->getResumeExpr();
}

void FunctionTranslator::suspend(const CoroutineSuspendExpr* node, Operand awaiter) {
  bool isFinal = isAwaitOf(coroutine.node->getFinalSuspendStmt(), node);
  // The scope is kept so that no other operand is interleaved with these steps.
  out.scope(
      [&](ScopeId scope) {
        std::optional<CleanupId> doubt;
        if (Rule rule = holdsStorage ? Rule::AbandonedAllocation : Rule::StatementExpression;
            holdsStorage || enclosingStatementExpression)
          doubt = out.cleanup(RunsOn::Normal, scope, rule, "the unfinished expression",
                              [&] { out.add(core::Rely{rule}); });
        setEntryPoints(coroutine.handle, isFinal ? constant(0) : Operand(resumer()),
                       frameDestroyer());
        out.branch(
            out.perform(Primitive::SaveFrame, {coroutine.handle}), [] {},
            [&] {
              out.perform(Primitive::LeaveFrame,
                          {out.call(Type::Ptr, suspender(node), {awaiter, coroutine.handle})});
            });
        if (doubt)
          out.add(core::Cancel{*doubt});
      },
      true);
}

/// Calls `await_suspend` from a frame of its own, since that may destroy the coroutine. It gives
/// the coroutine to resume, or null.
core::FunctionId FunctionTranslator::suspender(const CoroutineSuspendExpr* node) {
  return module.synthesize(
      fmt::format("{}.suspend.{}", function.symbol, ++coroutine.awaits), {Type::Ptr, Type::Ptr},
      Type::Ptr,
      [node, declaration = current,
       isFinal =
           isAwaitOf(coroutine.node->getFinalSuspendStmt(), node)](FunctionTranslator& inner) {
        core::Builder& out = inner.out;
        inner.current = declaration;
        inner.evaluated[node->getOpaqueValue()] = inner.parameters()[0];
        Operand handle = inner.coroutine.handle = inner.parameters()[1];
        inner.fullExpression([&] {
          out.cleanup(RunsOn::Unwinding, inner.full.scope, Rule::CoroutineState, "the suspension",
                      [&] { inner.markRunning(handle); });
          const Expr* call = node->getSuspendExpr();
          Operand result = inner.value(call);
          if (call->getType()->isBooleanType()) {
            out.branch(
                result, [] {},
                [&] {
                  // Only a call of resume is undefined at the final suspend point.
                  if (isFinal)
                    inner.setEntryPoints(handle, inner.resumer(), inner.frameDestroyer());
                  inner.finish(handle);
                });
          } else if (!call->getType()->isVoidType()) {
            out.perform(Primitive::CheckObject, {result});
            inner.finish(result);
          }
        });
        inner.finish(constant(0));
        inner.settleStructuredModel();
      });
}

void FunctionBuilder::setEntryPoints(Operand handle, Operand resume, Operand destroy) {
  out.store(Type::Ptr, handle, resume);
  out.store(Type::Ptr, out.offset(handle, module.pointerSize()), destroy);
}

void FunctionBuilder::markRunning(Operand handle) {
  setEntryPoints(handle, runningMarker(), runningMarker());
}

core::FunctionId FunctionBuilder::runningMarker() {
  return module.synthesize("coroutine.running", {Type::Ptr}, {}, [](FunctionTranslator& inner) {
    inner.out.stop(core::Stop::Kind::Undefined,
                   "resuming, destroying or asking after a coroutine that is not suspended");
  });
}

// It loops, since any number of coroutines may resume each other in turn.
core::FunctionId FunctionBuilder::resumer() {
  return module.synthesize("coroutine.resume", {Type::Ptr}, {}, [](FunctionTranslator& inner) {
    core::Builder& out = inner.out;
    core::Register handle = out.copy(Type::Ptr, inner.parameters()[0]);
    out.repeatWhile(
        [&] {
          return out.compute(core::Operation::Equal, Type::Ptr, out.load(Type::Ptr, handle),
                             inner.resumer());
        },
        [&] {
          inner.markRunning(handle);
          out.assign(handle, out.perform(Primitive::ResumeFrame, {handle}));
          out.branch(out.isNull(handle), [&] { inner.finish({}); });
        });
    inner.resumeHandle(handle);
  });
}

core::FunctionId FunctionBuilder::frameDestroyer() {
  return module.synthesize("coroutine.destroy", {Type::Ptr}, {}, [](FunctionTranslator& inner) {
    inner.markRunning(inner.parameters()[0]);
    inner.out.perform(Primitive::DestroyFrame, inner.parameters());
  });
}

void FunctionBuilder::resumeHandle(Operand handle) {
  Operand resume = out.load(Type::Ptr, handle);
  out.branch(out.isNull(resume), [&] {
    out.stop(core::Stop::Kind::Undefined, "resuming a coroutine at its final suspend point");
  });
  out.call({}, resume, {handle});
}

std::optional<Operand> FunctionTranslator::coroutineBuiltin(const CallExpr* node,
                                                            const FunctionDecl* callee) {
  switch (callee->getBuiltinID()) {
  case Builtin::BI__builtin_coro_frame:
    if (coroutine.handle == Operand{})
      return std::nullopt;
    return coroutine.handle;
  case Builtin::BI__builtin_coro_resume: resumeHandle(value(node->getArg(0))); return Operand();
  case Builtin::BI__builtin_coro_destroy: {
    Operand handle = value(node->getArg(0));
    return out.call({}, out.load(Type::Ptr, out.offset(handle, module.pointerSize())), {handle});
  }
  case Builtin::BI__builtin_coro_done: {
    Operand handle = value(node->getArg(0));
    Operand resume = out.load(Type::Ptr, handle);
    out.branch(out.compute(core::Operation::Equal, Type::Ptr, resume, runningMarker()),
               [&] { out.call({}, resume, {handle}); });
    return out.isNull(resume);
  }
  case Builtin::BI__builtin_coro_promise: {
    int64_t offset = llvm::alignTo(2 * module.pointerSize(),
                                   std::max<uint64_t>(evaluateConstant(node->getArg(1)).value, 1));
    return out.offset(value(node->getArg(0)),
                      evaluateConstant(node->getArg(2)).value != 0 ? -offset : offset);
  }
  default: return std::nullopt;
  }
}

} // namespace unwindle::frontend
