// Microsoft's structured exception handling: `__try`, `__finally`, `__except` and hardware faults.

#include "oracle/core/walk.h"
#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::Primitive;

namespace {

bool asksForCode(const Expr* expression) {
  const auto* call = dyn_cast<CallExpr>(expression->IgnoreParenCasts());
  unsigned builtin = call ? call->getBuiltinCallee() : 0;
  return builtin == Builtin::BI__exception_code || builtin == Builtin::BI_exception_code;
}

/// The pointer that an lvalue is reached through, if it is `*p` or `p->m`.
const Expr* pointerBehind(const Expr* glvalue) {
  if (const auto* member = dyn_cast<MemberExpr>(glvalue->IgnoreParens()))
    return member->isArrow() && isa<FieldDecl>(member->getMemberDecl()) ? member->getBase()
                                                                        : nullptr;
  const auto* indirection = dyn_cast<UnaryOperator>(glvalue->IgnoreParens());
  return indirection && indirection->getOpcode() == UO_Deref ? indirection->getSubExpr() : nullptr;
}

/// Windows keeps only the first 64 KiB unmapped.
bool mayReachPastNullPages(const Expr* pointer, const ASTContext& context) {
  std::optional<CharUnits> size =
      context.getTypeSizeInCharsIfKnown(pointer->getType()->getPointeeType());
  return size && size->getQuantity() > 0x10000;
}

} // namespace

void FunctionTranslator::structuredTry(const SEHTryStmt* node) {
  if (!module.traits.hasStructuredExceptions)
    unsupported("__try for a target other than MSVC");
  usesStructuredTry = true;
  module.noteStructured();
  auto guarded = [&] {
    llvm::SaveAndRestore outer(leaveTarget, {here(out.newLabel())});
    llvm::SaveAndRestore outerPlace(isDirectlyInTry, true);
    statement(node->getTryBlock());
    out.add(core::Label{leaveTarget->label});
  };
  if (const SEHFinallyStmt* finally = node->getFinallyHandler())
    tryFinally(finally, guarded);
  else
    tryExcept(node->getExceptHandler(), guarded);
}

// Only falling off the end and `__leave` are normal ways out.
void FunctionTranslator::tryFinally(const SEHFinallyStmt* node, Emit guarded) {
  block([&] {
    core::Register abnormal = out.copy(Type::I32, constant(1));
    {
      At at(*this, node->getFinallyLoc());
      llvm::SaveAndRestore outerFinally(enclosingFinally, node);
      llvm::SaveAndRestore outerFlag(isAbnormal, {abnormal});
      llvm::SaveAndRestore outerPlace(isDirectlyInTry, false);
      llvm::SaveAndRestore outerFunclet(isInFunclet, true);
      out.cleanup(RunsOn::Finally, blockScope, Rule::Finally, "the __finally block",
                  [&] { statement(node->getBlock()); });
    }
    guarded();
    out.assign(abnormal, constant(0));
  });
}

void FunctionTranslator::tryExcept(const SEHExceptStmt* node, Emit guarded) {
  // The environment raises each code that is compared with the exception's.
  forEachNode(node, [&](const Stmt& inner) {
    const auto* test = dyn_cast<BinaryOperator>(&inner);
    if (!test || !test->isEqualityOp() ||
        !(asksForCode(test->getLHS()) || asksForCode(test->getRHS())))
      return;
    for (const Expr* side : {test->getLHS(), test->getRHS()})
      if (std::optional<llvm::APSInt> code = side->getIntegerConstantExpr(module.context))
        module.noteStructured(code->extOrTrunc(32).getZExtValue());
  });
  core::Guarded statementInCore{out.block(guarded), out.newRegister(Type::I32)};
  At at(*this, node->getExceptLoc());
  llvm::SaveAndRestore outerFunclet(isInFunclet, true);
  core::Register verdict = statementInCore.verdict;
  // The filter may be asked about another exception before the handler starts.
  core::Register acceptedCode = out.newRegister(Type::U32);
  statementInCore.filter = out.block([&] {
    llvm::SaveAndRestore outerCode(exceptionCode,
                                   {out.copy(Type::U32, out.perform(Primitive::ExceptionCode))});
    llvm::SaveAndRestore outerPlace(isDirectlyInTry, false);
    const Expr* filter = node->getFilterExpr();
    // Clang's tree has no conversion to a value here.
    fullExpression([&] {
      out.assign(verdict, out.convert(module.scalarType(filter->getType()), Type::I32,
                                      filter->isGLValue() ? read(filter) : value(filter)));
    });
    out.branch(out.compute(core::Operation::Less, Type::I32, constant(0), verdict),
               [&] { out.assign(acceptedCode, *exceptionCode); });
  });
  llvm::SaveAndRestore outerCode(exceptionCode, {acceptedCode});
  statementInCore.handler = out.block([&] { statement(node->getBlock()); });
  out.add(std::move(statementInCore));
}

std::optional<Operand> FunctionTranslator::structuredBuiltin(const CallExpr* node,
                                                             const FunctionDecl* callee) {
  auto read = [&](std::optional<core::Register> known, Type type) {
    if (!known)
      unsupported(fmt::format("{} outside its own block", callee->getNameAsString()));
    return out.convert(type, module.scalarType(node->getType()), *known);
  };
  switch (callee->getBuiltinID()) {
  case Builtin::BI__abnormal_termination:
  case Builtin::BI_abnormal_termination: return read(isAbnormal, Type::I32);
  case Builtin::BI__exception_code:
  case Builtin::BI_exception_code: return read(exceptionCode, Type::U32);
  case Builtin::BI__exception_info:
  case Builtin::BI_exception_info: return out.perform(Primitive::ExceptionPointers);
  default: return std::nullopt;
  }
}

// /EHa promises an access violation for a null access that is volatile or directly in a `__try`.
// Whole programs use others for one too, though an optimiser may take them as undefined.
Operand FunctionTranslator::accessedPlace(const Expr* glvalue) {
  const Expr* pointer =
      module.traits.hasStructuredExceptions && !isLibraryCode ? pointerBehind(glvalue) : nullptr;
  bool isAsynchronous = module.context.getLangOpts().EHAsynch;
  bool isVolatile = glvalue->getType().isVolatileQualified();
  bool isPromised = isAsynchronous && (isVolatile || isDirectlyInTry);
  if (!pointer || isa<CXXThisExpr>(pointer->IgnoreParenImpCasts()) ||
      mayReachPastNullPages(pointer, module.context) ||
      !(isPromised || (module.isClosed() && (isAsynchronous || isVolatile))))
    return place(glvalue);
  Operand address = value(pointer);
  out.branch(out.isNull(address), [&] {
    if (!isPromised)
      out.add(core::Rely{Rule::HardwareFault});
    out.perform(Primitive::HardwareFault, {constant(core::accessViolation)});
  });
  evaluated[pointer] = address;
  address = place(glvalue);
  evaluated.erase(pointer);
  return address;
}

// Clang gives a function with `__try` the personality that runs every cleanup for every exception.
void FunctionTranslator::settleStructuredModel() {
  function.asynchronous =
      module.context.getLangOpts().EHAsynch || (usesStructuredTry && module.hasExceptions());
  bool hasObjects = false;
  if (usesStructuredTry)
    core::forEachStatement(function.body, [&](const core::Statement& statement) {
      const auto* cleanup = std::get_if<core::Cleanup>(&statement.node);
      hasObjects |=
          cleanup && cleanup->runsOn != RunsOn::Finally && cleanup->rule != Rule::ExceptionStorage;
    });
  if (hasObjects)
    function.body.insert(function.body.begin(), {core::Rely{Rule::ObjectsBesideTry}, out.location});
}

} // namespace unwindle::frontend
